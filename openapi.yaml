openapi: 3.1.0
info:
  title: bestmove
  version: 0.8.0
  summary: The best next move in a game.
  description: |
    The service keeps no session: send a position, and get its legal actions, the position after
    one, or the best of them. Each play route takes a JSON body by POST, whatever its
    `Content-Type`, or the same fields as a GET query. Any origin may call it, unless the operator
    narrows that.

    Cells count from 0 in reading order. A cell's name is its column letter (`a` is left) and row
    number (`1` is top), but checkers and chess keep their own names.

    | game | `state` | `board` | `action` | `name` |
    | --- | --- | --- | --- | --- |
    | `solitaire` | 33 of `0`/`1`; the centre is cell 16 | 33 of 0/1 | 0–75 | `d2-d4` |
    | `solitaire-french`, `-wiegleb`, `-asymmetric`, `-diamond`, `-triangle` | one `0`/`1` for each hole | the same, as numbers | from 0 | `d2-d4` |
    | `tic-tac-toe` | 9 of `x`, `o`, `.`; then a space and `o` if O started and the counts are equal | 9 of `"x"`, `"o"`, null | a cell, 0–8 | `b2` |
    | `checkers` | PDN FEN: `B:W21,22:B1,K5` | 32 of `"b"`, `"w"`, `"B"`, `"W"` (kings), null | `11-15`, `9x18x27` | the same |
    | `chess` | FEN | 64 of a FEN letter or null; a8 first | UCI: `e1g1`, `e7e8q` | SAN: `O-O` |

    A `board` does not say whose turn it is. If O may start, keep `state`, or send `player`.

    Models are versions in a registry. Anyone may list them. To download or change them takes a
    token, from `bestmove tokens create`. Every reply has an `X-Request-Id`, which is in the log.

    The lists of error codes, gate reasons and event kinds may grow.
  license: { name: MIT, identifier: MIT }
servers:
  - url: .
tags:
  - name: play
  - name: registry
  - name: training
  - name: service

paths:
  /best-move:
    get:
      tags: [play]
      operationId: getBestMove
      summary: The best action, and a ranking of all
      parameters:
        - $ref: "#/components/parameters/game"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/player"
        - $ref: "#/components/parameters/marks"
        - $ref: "#/components/parameters/history"
        - $ref: "#/components/parameters/goal"
        - $ref: "#/components/parameters/claimDraws"
        - { name: model, in: query, allowEmptyValue: true, schema: { $ref: "#/components/schemas/ModelReference" } }
        - { name: budget, in: query, allowEmptyValue: true, schema: { $ref: "#/components/schemas/Budget" } }
        - { name: movetime, in: query, allowEmptyValue: true, schema: { $ref: "#/components/schemas/Movetime" } }
        - { name: lines, in: query, allowEmptyValue: true, schema: { $ref: "#/components/schemas/Lines" } }
        - { name: level, in: query, allowEmptyValue: true, schema: { $ref: "#/components/schemas/Level" } }
        - { name: seed, in: query, allowEmptyValue: true, schema: { $ref: "#/components/schemas/Seed" } }
        - { name: step, in: query, allowEmptyValue: true, schema: { $ref: "#/components/schemas/WithStep" } }
        - $ref: "#/components/parameters/ifNoneMatch"
      responses:
        "200": { $ref: "#/components/responses/BestMove" }
        "304": { $ref: "#/components/responses/NotModified" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }
    post:
      tags: [play]
      operationId: postBestMove
      summary: The best action, and a ranking of all
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/BestMoveRequest" }
            examples:
              tic-tac-toe:
                value: { game: tic-tac-toe, state: xx.oo.... }
              solitaire:
                value: { game: solitaire, history: [d2-d4], step: true }
      responses:
        "200": { $ref: "#/components/responses/BestMove" }
        "400": { $ref: "#/components/responses/Malformed" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /valid-actions:
    get:
      tags: [play]
      operationId: getValidActions
      summary: A position and its legal actions
      parameters:
        - $ref: "#/components/parameters/game"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/player"
        - $ref: "#/components/parameters/marks"
        - $ref: "#/components/parameters/history"
        - $ref: "#/components/parameters/goal"
        - $ref: "#/components/parameters/claimDraws"
        - $ref: "#/components/parameters/ifNoneMatch"
      responses:
        "200": { $ref: "#/components/responses/Position" }
        "304": { $ref: "#/components/responses/NotModified" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }
    post:
      tags: [play]
      operationId: postValidActions
      summary: A position and its legal actions
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/PositionRequest" }
            example: { game: solitaire }
      responses:
        "200": { $ref: "#/components/responses/Position" }
        "400": { $ref: "#/components/responses/Malformed" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /step:
    get:
      tags: [play]
      operationId: getStep
      summary: The position after an action
      parameters:
        - $ref: "#/components/parameters/game"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/player"
        - $ref: "#/components/parameters/marks"
        - $ref: "#/components/parameters/history"
        - $ref: "#/components/parameters/goal"
        - $ref: "#/components/parameters/claimDraws"
        - name: action
          in: query
          required: true
          description: An action, its name, or an object as JSON.
          schema: { type: string }
          example: c1
        - $ref: "#/components/parameters/ifNoneMatch"
      responses:
        "200": { $ref: "#/components/responses/Step" }
        "304": { $ref: "#/components/responses/NotModified" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }
    post:
      tags: [play]
      operationId: postStep
      summary: The position after an action
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/StepRequest" }
            example: { game: tic-tac-toe, state: xx.oo...., action: 2 }
      responses:
        "200": { $ref: "#/components/responses/Step" }
        "400": { $ref: "#/components/responses/Malformed" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /replay:
    post:
      tags: [play]
      operationId: postReplay
      summary: A game's moves as they were read, and the position after them
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/PositionRequest" }
            example: { game: chess, history: "1. e4 e5 2. Nf3 1-0" }
      responses:
        "200":
          description: The game.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Replay" }
        "400": { $ref: "#/components/responses/Malformed" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /review:
    post:
      tags: [play]
      operationId: postReview
      summary: Judge each move of a game
      description: >-
        It takes what `/best-move` takes, with up to 600 plies in `history`. `budget` and `movetime`
        are for each move, and `lines`, `level` and `step` change nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/BestMoveRequest" }
            example: { game: tic-tac-toe, history: a1 b1 c1 }
      responses:
        "200":
          description: The review.
          headers:
            Cache-Status: { $ref: "#/components/headers/Cache-Status" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Review" }
        "400": { $ref: "#/components/responses/Malformed" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /outcomes:
    post:
      tags: [play]
      operationId: reportOutcome
      summary: Report a finished game
      description: >-
        The service replays it, and counts it in the metrics. With a token of the scope `report` it
        needs a `seed`, counts once for each game and seed, and counts towards a rollout's verdict.
      security: [{}, token: []]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/OutcomeRequest" }
            example: { game: tic-tac-toe, history: [0, 4, 1, 2, 3, 6], model: 1, player: o }
      responses:
        "204":
          description: Counted, now or before.
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /games:
    get:
      tags: [play]
      operationId: getGames
      summary: The games, their boards and their budgets
      responses:
        "200":
          description: Every game.
          content:
            application/json:
              schema:
                type: object
                required: [games]
                properties:
                  games: { type: array, items: { $ref: "#/components/schemas/Game" } }

  /models:
    get:
      tags: [registry]
      operationId: listAllModels
      summary: Every game's aliases and newest versions
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/before"
      responses:
        "200":
          description: A page for each game.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Listings" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /models/{game}:
    parameters:
      - $ref: "#/components/parameters/gameInPath"
    get:
      tags: [registry]
      operationId: listModels
      summary: A game's aliases and versions, newest first
      security: [{}, token: []]
      parameters:
        - { name: tag, in: query, schema: { type: string }, description: "Only versions with this tag, as `NAME` or `NAME=VALUE`. It needs a token." }
        - { name: digest, in: query, schema: { type: string }, description: "Only the version with this SHA-256, of which the first 8 digits will do." }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/before"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Listing" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }
    post:
      tags: [registry]
      operationId: pushModel
      summary: Check, grade and store a model
      description: Scope `publish`. It switches nothing, and is safe to retry. Any body but a multipart form is the raw file.
      security: [token: []]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [model]
              additionalProperties: false
              properties:
                model: { type: string, format: binary, description: An ONNX file of up to 64 MiB. }
                card: { type: string, format: binary, description: A JSON object of up to 1 MiB. It is public. }
          application/octet-stream:
            schema: { type: string, format: binary }
      responses:
        "200":
          description: These bytes were stored already.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Record" }
        "201":
          description: Stored as a new version, whatever its `gate` says.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Record" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /models/{game}/{version}:
    parameters:
      - $ref: "#/components/parameters/gameInPath"
      - $ref: "#/components/parameters/version"
    get:
      tags: [registry]
      operationId: getModel
      summary: A version's record
      responses:
        "200":
          description: The record.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Record" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }
    patch:
      tags: [registry]
      operationId: editModel
      summary: Change a version's notes and tags
      description: Scope `publish`. The history records what was replaced.
      security: [token: []]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/EditRequest" }
            example: { notes: trained on March's games, tags: { data: march } }
      responses:
        "200":
          description: The record as it is now.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Record" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /models/{game}/{version}/match:
    parameters:
      - $ref: "#/components/parameters/gameInPath"
      - $ref: "#/components/parameters/version"
    post:
      tags: [registry]
      operationId: playMatch
      summary: Play the matches that a version's verdict and rating lack
      description: >
        Any token. Nothing is played twice. After 40 s, or sooner with `Prefer: wait=SECONDS`, it
        answers 503 `match_pending` and the match goes on.
      security: [token: []]
      responses:
        "200":
          description: The record, with its verdict.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Record" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /models/{game}/{version}/model.onnx:
    parameters:
      - $ref: "#/components/parameters/gameInPath"
      - $ref: "#/components/parameters/version"
    get:
      tags: [registry]
      operationId: downloadModel
      summary: The bytes that were pushed
      description: Any scope but `report`. Bytes that no longer match their digest give `invalid_model`.
      security: [token: []]
      responses:
        "200":
          description: The ONNX file.
          content:
            application/octet-stream: {}
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /models/{game}/aliases/{alias}:
    parameters:
      - $ref: "#/components/parameters/gameInPath"
      - $ref: "#/components/parameters/alias"
    put:
      tags: [registry]
      operationId: switchAlias
      summary: Point an alias at a version
      description: >
        Scope `publish` moves `candidate`. `promote` moves `active`, through the gate. `operate` moves
        any alias, and may force.
      security: [token: []]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/SwitchRequest" }
            example: { version: 2, expect: 1, reason: a stronger network }
      responses:
        "200":
          description: Moved; or it was there already, and nothing was recorded.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Switch" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }
    delete:
      tags: [registry]
      operationId: removeAlias
      summary: Remove any alias but `active`
      description: Scope `operate`.
      security: [token: []]
      responses:
        "200":
          description: Removed. `version` is null.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Switch" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /models/{game}/rollout:
    parameters:
      - $ref: "#/components/parameters/gameInPath"
    get:
      tags: [registry]
      operationId: getRollout
      summary: The results of the rollout, or else of the last one
      description: Any scope. It is `not_found` if there has been none.
      security: [token: []]
      responses:
        "200":
          description: The games that were reported with a token, and their verdict.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/RolloutProgress" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }
    put:
      tags: [registry]
      operationId: rollOut
      summary: Give a share of the requests for `active` to a version
      description: >
        Scope `promote`. It goes through the gate, unless it only lowers the share. A request's
        `seed` decides its side; one with none gets the active version until the share is 100%.
        It is a `conflict` while another version is being rolled out.
      security: [token: []]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/RolloutRequest" }
            example: { version: 2, percent: 10 }
      responses:
        "200":
          description: The rollout as it is now.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Rollout" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }
    delete:
      tags: [registry]
      operationId: endRollout
      summary: Stop the rollout, if there is one
      description: Scope `promote`. Its version then fails the gate until it is forced. To pause, set `percent` to 0.
      security: [token: []]
      parameters:
        - { name: expect, in: query, allowEmptyValue: true, schema: { type: [integer, "null"] }, description: Change nothing unless this version is being rolled out. }
        - { name: reason, in: query, allowEmptyValue: true, schema: { type: [string, "null"] }, description: "For the history: up to 4,000 characters." }
      responses:
        "200":
          description: Every request for `active` goes to the active version.
          content:
            application/json:
              schema:
                type: object
                required: [ended]
                properties:
                  ended: { $ref: "#/components/schemas/Rollout" }
        "414": { description: "The address is over 16 KiB, as a long `reason` can make it." }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /models/{game}/rollback:
    parameters:
      - $ref: "#/components/parameters/gameInPath"
    post:
      tags: [registry]
      operationId: rollBack
      summary: Undo the rollout, or else the last switch of `active`
      description: Scope `operate`. It is never gated. `expect` names the version to take out, so a retry cannot go back twice.
      security: [token: []]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/RollbackRequest" }
            example: { expect: 2, reason: players complain }
      responses:
        "200":
          description: Undone. `previous` now fails the gate until it is forced.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Switch" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /models/{game}/history:
    parameters:
      - $ref: "#/components/parameters/gameInPath"
    get:
      tags: [registry]
      operationId: getHistory
      summary: Who changed what, when and why, newest first
      description: Any scope but `report`.
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/before"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Events" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /status:
    get:
      tags: [registry]
      operationId: getStatus
      summary: What each live worker serves, over all replicas
      description: Any scope but `report`.
      security: [token: []]
      responses:
        "200":
          description: The workers heard from in the last 10 s.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Status" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /training-methods:
    get:
      tags: [training]
      operationId: getTrainingMethods
      summary: Whether training is on, and each game's methods with their defaults and bounds
      responses:
        "200":
          description: All that a form needs.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/TrainingMethods" }

  /training-runs:
    get:
      tags: [training]
      operationId: listTrainingRuns
      summary: The latest 20 runs, newest first
      description: Scope `publish`, under `serve --training`.
      security: [token: []]
      responses:
        "200":
          description: Only the first can be live.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/TrainingRuns" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NoRun" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }
    post:
      tags: [training]
      operationId: startTrainingRun
      summary: Train a model, and store it as a version
      description: Scope `publish`, under `serve --training`. It switches nothing.
      security: [token: []]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/TrainingRequest" }
            example: { game: tic-tac-toe, name: small, seed: 7, hyperparameters: { hidden: [32, 32] } }
      responses:
        "201":
          description: Started.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/TrainingRun" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NoRun" }
        "409":
          description: "`conflict`: another run is live, on this replica or another."
          content: &problem
            application/problem+json:
              schema: { $ref: "#/components/schemas/Problem" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /training-runs/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer }, example: 1 }
    get:
      tags: [training]
      operationId: getTrainingRun
      summary: A run's state and learning curve
      description: Scope `publish`, under `serve --training`.
      security: [token: []]
      responses:
        "200":
          description: The run.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/TrainingRun" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NoRun" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }
    delete:
      tags: [training]
      operationId: stopTrainingRun
      summary: Stop a run, and save nothing
      description: Scope `publish`, under `serve --training`. One that is past `running` is left as it is.
      security: [token: []]
      responses:
        "200":
          description: The run, once it has stopped or 5 s have passed.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/TrainingRun" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NoRun" }
        "422": { $ref: "#/components/responses/Invalid" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /metrics:
    get:
      tags: [service]
      operationId: getMetrics
      summary: Prometheus metrics, summed over this server's workers
      responses:
        "200":
          description: The text format.
          content:
            text/plain: {}

  /healthz:
    get:
      tags: [service]
      operationId: getHealth
      summary: Whether the worker is alive
      responses:
        "200":
          description: It is.
          content:
            application/json:
              schema:
                type: object
                required: [alive]
                properties:
                  alive: { const: true }

  /readyz:
    get:
      tags: [service]
      operationId: getReadiness
      summary: Whether the worker can play every game
      responses:
        "200":
          description: Its models are loaded. Redis and the registry may still be down.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Readiness" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /openapi.yaml:
    get:
      tags: [service]
      operationId: getDescription
      summary: This description
      responses:
        "200":
          description: OpenAPI 3.1.
          content:
            application/yaml: {}

  /docs:
    get:
      tags: [service]
      operationId: getDocs
      summary: A browser for this description
      responses:
        "200":
          description: A page that loads nothing from another host.
          content:
            text/html: {}

  /:
    get:
      tags: [service]
      operationId: getPage
      summary: The web page, to play, watch, train and switch models
      responses:
        "200":
          description: A page that loads nothing from another host.
          content:
            text/html: {}

components:
  securitySchemes:
    token: { type: http, scheme: bearer }

  parameters:
    gameInPath:
      name: game
      in: path
      required: true
      schema: { $ref: "#/components/schemas/GameId" }
      example: tic-tac-toe
    version:
      name: version
      in: path
      required: true
      description: A version's number, or an alias other than `history` and `rollback`.
      schema: { type: string }
      example: "1"
    alias:
      name: alias
      in: path
      required: true
      schema: { type: string, pattern: "^[A-Za-z][A-Za-z0-9-]{0,31}$" }
      description: In any letter case. A new one may not look like something else, as `latest`, `null` and `v2` do.
      example: active
    limit:
      name: limit
      in: query
      allowEmptyValue: true
      schema: { type: [integer, "null"], minimum: 1, maximum: 1000, default: 50 }
    before:
      name: before
      in: query
      allowEmptyValue: true
      description: Only versions, or event ids, below this. For the next page, give the last of this one.
      schema: { type: [integer, "null"], minimum: 1 }
    game:
      name: game
      in: query
      required: true
      schema: { $ref: "#/components/schemas/GameId" }
      example: tic-tac-toe
    state:
      name: state
      in: query
      description: The position. Left out, it is the opening.
      schema: { type: string }
      example: xx.oo....
    player:
      name: player
      in: query
      allowEmptyValue: true
      schema: { $ref: "#/components/schemas/ToMove" }
    marks:
      name: marks
      in: query
      allowEmptyValue: true
      description: 'What the cells of `state` hold, as JSON: `{"x": 1, "o": 0, "empty": -1}` or `{"peg": ".", "hole": "o"}`.'
      schema: { type: string }
    history:
      name: history
      in: query
      description: Up to 2,000 moves already played from `state`, parted by commas or spaces; or PGN, PDN or a JSON array.
      schema: { type: string }
    goal:
      name: goal
      in: query
      allowEmptyValue: true
      schema: { $ref: "#/components/schemas/Goal" }
    claimDraws:
      name: claim_draws
      in: query
      allowEmptyValue: true
      schema: { $ref: "#/components/schemas/ClaimDraws" }
    ifNoneMatch:
      name: If-None-Match
      in: header
      description: The `ETag` of a reply that the client has kept.
      schema: { type: string }

  headers:
    Cache-Status:
      description: Where the body came from (RFC 9211).
      required: true
      schema:
        enum:
          - bestmove; hit; detail=memory
          - bestmove; hit; detail=redis
          - bestmove; fwd=miss
    ETag:
      description: On a GET. It changes with the body, and so with the model.
      schema: { type: string }

  responses:
    Position:
      description: The position.
      headers: &play-headers
        Cache-Status: { $ref: "#/components/headers/Cache-Status" }
        ETag: { $ref: "#/components/headers/ETag" }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Position" }
    Step:
      description: The new position.
      headers: *play-headers
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Step" }
    BestMove:
      description: The answer. In a finished game its `action` is null.
      headers: *play-headers
      content:
        application/json:
          schema: { $ref: "#/components/schemas/BestMove" }
    NotModified:
      description: The reply that the client has kept still holds.
      headers: *play-headers
    Malformed:
      description: "`malformed_request`: the body is not a JSON object in UTF-8."
      content: *problem
    Unauthorized:
      description: "`unauthorized`: the token is missing, unknown or revoked."
      content: *problem
    Forbidden:
      description: "`forbidden`: the token lacks the scope."
      content: *problem
    Refused:
      description: "`gate_failed`; or `conflict`: the alias is not at `expect`, or nothing is left to undo."
      content: *problem
    NotFound:
      description: "`unknown_game` or `unknown_model`."
      content: *problem
    NoRun:
      description: "`not_found`: training is off, or there is no such run; or `unknown_game`."
      content: *problem
    TooLarge:
      description: "`too_large`: the body is past 64 KiB, a model past 64 MiB, or a card past 1 MiB."
      content: *problem
    Invalid:
      description: "`invalid_request`, `invalid_state`, `illegal_action`, `limit_exceeded` or `invalid_model`."
      content: *problem
    TooMany:
      description: "`too_many_requests`: this client has the most searches waiting, and this one gave way."
      headers:
        Retry-After:
          description: Seconds to wait.
          required: true
          schema: { type: integer }
      content: *problem
    Unavailable:
      description: "`overloaded`, `registry_unavailable` or `match_pending`."
      headers:
        Retry-After:
          description: Seconds to wait.
          required: true
          schema: { type: integer }
      content: *problem

  schemas:
    GameId:
      type: string
      description: An id from `/games`, read without regard to case, `-`, `_` or spaces.
      examples: [solitaire, tic-tac-toe, checkers, chess]
    Action:
      type: [integer, string]
      description: An action. In solitaire and tic-tac-toe, replies give it as an integer; in checkers and chess, as a string.
    Board:
      type: array
      description: What stands on each cell, in reading order.
      items: { type: [integer, string, "null"] }
    SentState:
      description: >-
        The position: its string, a drawing, or an array of cells or of rows; in chess, a FEN or an EPD line. Left out, it is the opening.
      anyOf:
        - type: string
        - type: array
          items:
            type: [integer, string, boolean, "null", array]
            items: { type: [integer, string, boolean, "null"] }
    Marks:
      type: [object, "null"]
      description: >-
        What the cells of `state` hold: a mark for each of `x`, `o` and `empty` in tic-tac-toe, or of
        `peg` and `hole` in solitaire. With it, no mark is guessed.
      additionalProperties: { type: [number, string, boolean, "null"] }
    Goal:
      type: [string, "null"]
      description: In solitaire, the name of the hole for the last peg, or `any`. The default is the board's.
    ToMove:
      type: [string, "null"]
      description: Who is to move in `state`. With equal counts, tic-tac-toe defaults to `x`.
    ClaimDraws:
      type: [boolean, "null"]
      description: True by default. False plays on where a draw could be claimed.
    SentCell:
      type: [integer, string, object, "null"]
      description: A cell's number from 0, its name, or its `row` and `col`. In checkers, text is always a square's name.
    SentMove:
      description: An action, its name, or an object that fits exactly one legal move.
      anyOf:
        - $ref: "#/components/schemas/Action"
        - type: object
          properties:
            from: { $ref: "#/components/schemas/SentCell" }
            to: { $ref: "#/components/schemas/SentCell" }
            promotion: { type: [string, "null"] }
            row: { type: [integer, string, "null"], description: "Of the cell that it goes to, from 0 at the top." }
            col: { type: [integer, string, "null"], description: From 0 at the left. }
    History:
      type: [array, string, "null"]
      description: >-
        The moves already played from `state`, or their text: PGN, PDN, or moves parted by spaces. The
        request is about the position after them.
      maxItems: 2000
      items: { $ref: "#/components/schemas/SentMove" }
    ModelReference:
      type: [integer, string, "null"]
      description: A version, as a number or a string of digits, or an alias. The default is `active`.
    Budget:
      type: [integer, "null"]
      minimum: 0
      description: How many positions the search may visit; 0 is the network alone. `/games` gives the default and the maximum.
    Movetime:
      type: [integer, "null"]
      minimum: 1
      maximum: 10000
      description: Milliseconds to search for, or until `budget` is spent if one is given. The answer is never cached.
    Lines:
      type: [integer, "null"]
      minimum: 1
      description: With two players, how many of the best actions get an exact value. The default is 1 in chess, and all elsewhere.
    Level:
      enum: [easy, medium, hard, best, null]
      description: How strongly to play; the default is `best`. A weaker level searches less, and its `ranking` is what it saw.
    Seed:
      type: [integer, "null"]
      description: Up to 64 bits. Picks among equally good moves, and among a weaker level's plausible ones. Keep one for a whole game.
    WithStep:
      type: [boolean, "null"]
      description: Adds `next`, the `/step` reply for the chosen action.

    PositionRequest:
      type: object
      required: [game]
      additionalProperties: false
      properties:
        game: { $ref: "#/components/schemas/GameId" }
        state: { $ref: "#/components/schemas/SentState" }
        player: { $ref: "#/components/schemas/ToMove" }
        marks: { $ref: "#/components/schemas/Marks" }
        history: { $ref: "#/components/schemas/History" }
        goal: { $ref: "#/components/schemas/Goal" }
        claim_draws: { $ref: "#/components/schemas/ClaimDraws" }
        _: &cache-buster
          description: Ignored.
    StepRequest:
      type: object
      required: [game, action]
      additionalProperties: false
      properties:
        game: { $ref: "#/components/schemas/GameId" }
        state: { $ref: "#/components/schemas/SentState" }
        player: { $ref: "#/components/schemas/ToMove" }
        marks: { $ref: "#/components/schemas/Marks" }
        history: { $ref: "#/components/schemas/History" }
        goal: { $ref: "#/components/schemas/Goal" }
        claim_draws: { $ref: "#/components/schemas/ClaimDraws" }
        action: { $ref: "#/components/schemas/SentMove" }
        _: *cache-buster
    BestMoveRequest:
      type: object
      required: [game]
      additionalProperties: false
      properties:
        game: { $ref: "#/components/schemas/GameId" }
        state: { $ref: "#/components/schemas/SentState" }
        player: { $ref: "#/components/schemas/ToMove" }
        marks: { $ref: "#/components/schemas/Marks" }
        history: { $ref: "#/components/schemas/History" }
        goal: { $ref: "#/components/schemas/Goal" }
        claim_draws: { $ref: "#/components/schemas/ClaimDraws" }
        model: { $ref: "#/components/schemas/ModelReference" }
        budget: { $ref: "#/components/schemas/Budget" }
        movetime: { $ref: "#/components/schemas/Movetime" }
        lines: { $ref: "#/components/schemas/Lines" }
        level: { $ref: "#/components/schemas/Level" }
        seed: { $ref: "#/components/schemas/Seed" }
        step: { $ref: "#/components/schemas/WithStep" }
        _: *cache-buster

    Heading:
      type: object
      required: [game, state, player, done, outcome, ending]
      properties:
        game: { type: string }
        state: { type: string, description: The canonical string. }
        player: { type: [string, "null"], description: Who is to move; null in solitaire and when the game is over. }
        done: { type: boolean }
        outcome: { type: [string, "null"], description: "Null, `solved`, `stuck`, `draw` or the winner." }
        ending:
          type: [string, "null"]
          description: >-
            Null while the game goes on. Then `checkmate`, `stalemate`, `repetition`, `no_progress`,
            `insufficient_material`, `no_moves`, `line`, `full_board` or `solved`.
    Path:
      type: object
      description: The cells that an action touches. Tic-tac-toe has `to` alone, and a pass has none.
      properties:
        from: { type: integer }
        over: { type: integer }
        to: { type: integer }
        row: { type: integer, description: "Of `to`, from 0 at the top." }
        col: { type: integer, description: "Of `to`, from 0 at the left." }
        via: { type: array, items: { type: integer }, description: "In checkers, where a multiple jump lands on its way." }
        captured: { type: array, items: { type: integer }, description: "In checkers and chess, every piece that it takes. In checkers, `over` comes only with a single one." }
    Move:
      allOf:
        - type: object
          required: [action, name]
          properties:
            action: { $ref: "#/components/schemas/Action" }
            name: { type: string }
        - $ref: "#/components/schemas/Path"
    Position:
      allOf:
        - $ref: "#/components/schemas/Heading"
        - type: object
          required: [board, actions, moves]
          properties:
            board: { $ref: "#/components/schemas/Board" }
            actions:
              type: array
              description: The legal actions, ascending.
              items: { $ref: "#/components/schemas/Action" }
            moves:
              type: array
              description: The same actions in the same order, described.
              items: { $ref: "#/components/schemas/Move" }
            picture: { type: string, description: "In a game with no `cells`, the position drawn in text." }
            winning_cells:
              type: array
              description: In tic-tac-toe and some own games, the cells of the winner's lines; empty until there is one.
              items: { type: integer }
            check:
              type: array
              description: In chess, the cell of the king that is in check; or else empty.
              items: { type: integer }
    Step:
      allOf:
        - $ref: "#/components/schemas/Position"
        - type: object
          required: [reward]
          properties:
            reward:
              type: integer
              description: >
                For the side that moved, and 0 until the game ends. Then 1 for a win and 0 for a
                draw; in solitaire, minus the sum of the pegs' Manhattan distances from the goal hole,
                or where any hole will do, 1 minus the pegs left.
    Replay:
      allOf:
        - $ref: "#/components/schemas/Position"
        - type: object
          required: [start, played, result]
          properties:
            start: { type: string, description: The position before the first move. }
            played:
              type: array
              description: One for each action of the history, in order.
              items:
                allOf:
                  - $ref: "#/components/schemas/Move"
                  - type: object
                    required: [player]
                    properties:
                      player: { type: [string, "null"] }
            result: { type: [string, "null"], description: "The winner or `draw`, if the record gives a result." }
    Proof:
      enum: [win, draw, loss, null]
      description: Set only where the rules showed it, never on the network's word.
    LineNames:
      type: array
      description: The names of the actions in `line`.
      items: { type: string }
    Answering:
      type: object
      required: [version, digest]
      properties:
        version: { type: integer }
        digest: { type: string, pattern: "^sha256:[0-9a-f]{64}$" }
    Choice:
      type: object
      required: [action, name, value, proven, exact]
      properties:
        action: { $ref: "#/components/schemas/Action" }
        name: { type: string }
        value: { type: number, description: An estimate; higher where the mover is better off. }
        exact:
          type: boolean
          description: False where the search showed only that the action is not among the best. `value` is then an upper bound, lower than the best value.
        line:
          type: array
          description: Where `lines` was sent and the entry is exact, the play expected, starting with `action`.
          items: { $ref: "#/components/schemas/Action" }
        line_names: { $ref: "#/components/schemas/LineNames" }
        proven: { $ref: "#/components/schemas/Proof" }
    BestMove:
      allOf:
        - $ref: "#/components/schemas/Heading"
        - $ref: "#/components/schemas/Path"
        - type: object
          required: [action, name, value, proven, line, line_names, nodes, truncated, ranking, model]
          properties:
            action: { type: [integer, string, "null"] }
            name: { type: [string, "null"] }
            value: { type: [number, "null"] }
            proven: { $ref: "#/components/schemas/Proof" }
            line:
              type: array
              description: The play expected, starting with `action`. With a solitaire `win`, a whole solution.
              items: { $ref: "#/components/schemas/Action" }
            line_names: { $ref: "#/components/schemas/LineNames" }
            nodes: { type: integer, description: Positions visited. }
            truncated: { type: boolean, description: "A deadline cut the search short, though not so short that it was refused as `overloaded`." }
            ranking:
              type: array
              description: Every legal action, best first. The order is what counts.
              items: { $ref: "#/components/schemas/Choice" }
            model: { $ref: "#/components/schemas/Answering" }
            next:
              description: With `step`, the position after `action`.
              anyOf:
                - $ref: "#/components/schemas/Step"
                - type: "null"
    RatedMove:
      allOf:
        - $ref: "#/components/schemas/Move"
        - type: object
          required: [value, proven]
          properties:
            value: { type: number, description: "For the mover, and never a bound." }
            proven: { $ref: "#/components/schemas/Proof" }
    JudgedMove:
      allOf:
        - $ref: "#/components/schemas/RatedMove"
        - type: object
          required: [player, judgement, best]
          properties:
            player: { type: [string, "null"] }
            judgement: { enum: [best, good, inaccuracy, mistake, blunder] }
            best:
              description: The move itself, where none is better.
              allOf:
                - $ref: "#/components/schemas/RatedMove"
                - type: object
                  required: [line, line_names]
                  properties:
                    line: { type: array, items: { $ref: "#/components/schemas/Action" } }
                    line_names: { $ref: "#/components/schemas/LineNames" }
    Review:
      description: Its `state`, `outcome` and `ending` are those after the last move.
      allOf:
        - $ref: "#/components/schemas/Heading"
        - type: object
          required: [start, moves, turning_point, truncated, model]
          properties:
            start: { type: string, description: The position before the first move. }
            moves:
              type: array
              description: One for each action of the history, in order.
              items: { $ref: "#/components/schemas/JudgedMove" }
            turning_point:
              type: [integer, "null"]
              description: >-
                The index in `moves` of the move that decided the game, or null where none did. With two
                players it is a move of the side that lost: by the rules, by the record's result, or
                else by the last position's value.
            truncated: { type: boolean, description: "Some moves had less than their budget, for want of time." }
            model: { $ref: "#/components/schemas/Answering" }

    Game:
      type: object
      required: [game, title, players, opening, active, budget, cells, grid, drops, marks, glyphs, goals, puzzles]
      properties:
        game: { type: string }
        title: { type: string }
        players: { type: array, items: { type: string } }
        opening: { type: string }
        active: { type: [integer, "null"], description: "The version that this worker serves, or null for a game that has no model yet." }
        budget:
          type: object
          required: [default, max]
          properties:
            default: { type: integer }
            max: { type: integer }
        cells:
          type: array
          items:
            type: object
            required: [name, row, column]
            properties:
              name: { type: string }
              row: { type: integer }
              column: { type: integer }
        grid:
          enum: [square, triangular]
          description: On a triangular one, draw each row half a cell further left than the one above.
        drops:
          type: boolean
          description: Whether a piece is dropped down a column, as in Connect Four.
        marks:
          type: array
          description: What a cell of a `board` may hold. 0 and null are empty.
          items: { type: [integer, string, "null"] }
        glyphs:
          type: array
          description: A character for each of `marks`.
          items: { type: string }
        goals:
          type: array
          description: In solitaire, the cells in which the last peg may end.
          items: { type: integer }
        puzzles:
          type: array
          description: Well-known positions to start from.
          items:
            type: object
            required: [name, state]
            properties:
              name: { type: string }
              state: { type: string }

    Grade:
      type: object
      description: What the registry measured. Only grades with the same `exam` compare.
      required: [exam, positions, score, alone, with_search]
      properties:
        exam: { type: string }
        positions: { type: integer }
        score: { type: number, description: "The mean of `alone` and `with_search`, from 0 to 1." }
        alone: { type: number }
        with_search: { type: number }
        budget: { type: integer, description: The default budget that this model is served with. A grade from an earlier `exam` may lack it. }
        slowed_by: { type: string, description: "What in its graph keeps it off the dense evaluator, and so lowers its `budget`." }
        strength: { type: number, description: "In a two-player game that is solved whole: the share of games won against a random player." }
        rules: { type: string, description: "In a game that is not built in, the fingerprint of the rules and the encoding that the model is for." }
        floor: { type: number, description: "In such a game, the least `alone` that passes the gate." }
        outputs:
          type: array
          description: The model's lowest and highest output on the exam, leaving out 2% at each end. A grade from an earlier `exam` may lack it.
          items: { type: number }
        mistakes:
          type: array
          description: Up to three positions that it fails, with moves that are known to be right.
          items:
            type: object
            required: [state, budget, played, right]
            properties:
              state: { type: string }
              budget: { type: integer }
              played: { type: string }
              right: { type: array, items: { type: string } }
    Reasons:
      type: array
      description: Why a version fails the gate.
      items:
        type: object
        required: [code, detail]
        properties:
          code: { enum: [wrong_scale, below_floor, worse_than_active, worse_than_best, rolled_back, stale_grade, rules_changed, unplayed], description: This list may grow. }
          detail: { type: string }
    Record:
      type: object
      required: [game, version, digest, name, size, created_at, card, grade, gate, rating, lineage, notes, tags, metadata]
      properties:
        game: { type: string }
        version: { type: integer }
        digest: { type: string, pattern: "^sha256:[0-9a-f]{64}$" }
        name: { type: [string, "null"], description: "A label, from the card." }
        size: { type: integer, description: Bytes. }
        created_at: { type: string, format: date-time }
        card: { type: object, description: What the pusher says. Nothing in it is checked. }
        warning: { type: string, description: "Only from a push whose card was not stored, because these bytes already have another." }
        grade: { $ref: "#/components/schemas/Grade" }
        lineage:
          type: array
          description: The model that its card names as `parent`, then that one's parent, and so on up to 100.
          items:
            type: object
            required: [digest, version]
            properties:
              digest: { type: string }
              version: { type: [integer, "null"], description: Null for a model that is not stored here. }
        notes: { type: [string, "null"], description: "Null without a token, as `tags` and `metadata` are." }
        tags: { type: [object, "null"], additionalProperties: { type: string } }
        metadata:
          type: [object, "null"]
          description: The ONNX file's producer, description and `metadata_props`.
          additionalProperties: { type: string }
        gate:
          type: object
          description: The verdict against the version that is active now.
          required: [passed, reasons, gain, match]
          properties:
            passed: { type: boolean }
            reasons: { $ref: "#/components/schemas/Reasons" }
            gain: { type: boolean, description: "It passes, and is clearly better than the active version." }
            match: { $ref: "#/components/schemas/Match" }
        rating:
          type: [object, "null"]
          description: Its lead in Elo over the game's first version, with a 95% interval, where matches connect the two.
          required: [elo, low, high]
          properties:
            elo: { type: integer }
            low: { type: integer }
            high: { type: integer }
    Match:
      type: [object, "null"]
      description: The gate's match against the active version, once it is over. `low` and `high` are a 95% interval for `elo`.
      required: [against, games, wins, draws, losses, elo, low, high]
      properties:
        against: { type: integer }
        games: { type: integer }
        wins: { type: integer }
        draws: { type: integer }
        losses: { type: integer }
        elo: { type: integer }
        low: { type: integer }
        high: { type: integer }
    Listing:
      type: object
      required: [aliases, versions, rolled_back, best, rollout, rollback_to]
      properties:
        aliases: { type: object, additionalProperties: { type: integer } }
        versions: { type: array, items: { $ref: "#/components/schemas/Record" } }
        rolled_back:
          type: array
          description: The digests that fail the gate until they are forced.
          items: { type: string }
        best:
          type: array
          description: The versions that `worse_than_best` compares with.
          items: { type: integer }
        rollout: { $ref: "#/components/schemas/Rollout" }
        rollback_to: { type: [integer, "null"], description: "The version that a rollback would activate; during a rollout, the active one." }
    Rollout:
      type: [object, "null"]
      required: [version, percent]
      properties:
        version: { type: integer }
        percent: { type: number }
        auto: { const: true, description: Present if it climbs and ends by itself. }
    RolloutProgress:
      type: [object, "null"]
      required: [version, percent, auto, expires_at, verdict, difference, results, ended, ending]
      properties:
        version: { type: integer }
        percent: { type: number }
        auto: { type: boolean }
        expires_at: { type: [string, "null"], format: date-time, description: When an automatic rollout is stopped if it is undecided. }
        verdict: { enum: [too_early, worse, not_worse] }
        difference:
          type: [object, "null"]
          description: Its score less the active version's, with a 95% interval. Null until both have played at one level.
          required: [score, low, high]
          properties:
            score: { type: number }
            low: { type: number }
            high: { type: number }
        results:
          type: array
          items:
            type: object
            required: [version, level, games, score]
            properties:
              version: { type: integer }
              level: { type: string }
              games: { type: integer }
              score: { type: number, description: "From 0 to 1, with a draw as half." }
        ended: { type: [string, "null"], format: date-time }
        ending: { enum: [activated, stopped, expired, replaced, null] }
    RolloutRequest:
      type: object
      required: [version]
      additionalProperties: false
      properties:
        version: { type: [integer, string] }
        percent: { type: [number, "null"], minimum: 0, maximum: 100, description: "Required without `auto`. With it, where the rollout starts; by default 10." }
        auto: { type: [boolean, "null"], description: "Let it climb and end by itself, on reported games. Not in solitaire." }
        hours: { type: [number, "null"], exclusiveMinimum: 0, maximum: 2160, description: "With `auto`, how long it may stay undecided; by default 168." }
        expect: { type: [integer, string, "null"], description: "Change nothing unless this version is active. Without it, a `version` that is older than the active one is a `conflict`." }
        reason: { type: [string, "null"] }
        force: { type: [boolean, "null"], description: "Pass over the gate. It needs a `reason`, and the scope `operate`." }
        _: *cache-buster
    OutcomeRequest:
      type: object
      required: [game, model]
      additionalProperties: false
      properties:
        game: { $ref: "#/components/schemas/GameId" }
        state: { $ref: "#/components/schemas/SentState" }
        marks: { $ref: "#/components/schemas/Marks" }
        history: { $ref: "#/components/schemas/History" }
        goal: { $ref: "#/components/schemas/Goal" }
        claim_draws: { $ref: "#/components/schemas/ClaimDraws" }
        model: { type: [integer, string], description: The number of the version that played. }
        player: { type: [string, "null"], description: "The side that the engine played, which two players need." }
        seed: { type: [integer, "null"], description: "The game's, of up to 64 bits. Required with a token." }
        ending: { type: [string, "null"], description: "`resigned`, `time` or `agreed`, for a game that the rules have not ended." }
        outcome: { type: [string, "null"], description: "With `ending`: the winner, or `draw`. Solitaire leaves it out." }
        level: { $ref: "#/components/schemas/Level" }
        _: *cache-buster
    EditRequest:
      type: object
      additionalProperties: false
      properties:
        notes: { type: [string, "null"], maxLength: 10000 }
        tags:
          type: [object, "null"]
          description: Sets the tags that it names, removes those that are null, and leaves the others.
          additionalProperties: { type: [string, "null"], maxLength: 256 }
        _: *cache-buster
    Listings:
      type: object
      required: [games]
      properties:
        games:
          type: array
          items:
            allOf:
              - { type: object, required: [game], properties: { game: { type: string } } }
              - $ref: "#/components/schemas/Listing"
    RollbackRequest:
      type: object
      required: [expect]
      additionalProperties: false
      properties:
        expect: { type: [integer, string], description: "The version to take out: the rollout's while there is one, and otherwise the active one." }
        reason: &reason { type: [string, "null"], description: "For the history: up to 4,000 characters." }
        _: *cache-buster
    SwitchRequest:
      type: object
      required: [version]
      additionalProperties: false
      properties:
        version: { type: [integer, string], description: "A number, with or without quotes." }
        expect: { type: [integer, string, "null"], description: Change nothing unless the alias is at this version. }
        reason: *reason
        force: { type: [boolean, "null"], description: "Pass over the gate and another version's rollout, though never over `expect`. It needs a `reason`." }
        _: *cache-buster
    Switch:
      type: object
      required: [alias, version, previous]
      properties:
        alias: { type: string }
        version: { type: [integer, "null"] }
        previous: { type: [integer, "null"] }
    Events:
      type: object
      required: [events]
      properties:
        events:
          type: array
          items:
            type: object
            required: [id, at, actor, event, alias, from, to, reason, forced]
            properties:
              id: { type: integer }
              at: { type: string, format: date-time }
              actor: { type: string, description: "A token's name, or `user@host` for a local command." }
              event: { enum: [push, card, edit, switch, refused, rollout, rollout_end, rollback, remove, prune], description: This list may grow. }
              alias: { type: [string, "null"] }
              from: { type: [integer, "null"] }
              to: { type: [integer, "null"] }
              reason: { type: [string, "null"] }
              forced: { type: boolean }
              percent: { type: [number, "null"], description: "Of a `rollout`." }
              progress: { $ref: "#/components/schemas/RolloutProgress" }
    Status:
      type: object
      required: [workers, rollouts, token]
      properties:
        rollouts:
          type: object
          description: Those that are on, by game.
          additionalProperties: { $ref: "#/components/schemas/RolloutProgress" }
        token:
          type: object
          description: The token that asked.
          required: [name, scopes, games]
          properties:
            name: { type: string }
            scopes: { type: array, items: { type: string } }
            games: { type: [array, "null"], items: { type: string }, description: Null for all. }
        workers:
          type: array
          items:
            type: object
            required: [id, seen_at, serving, rolling_out, faults]
            properties:
              id: { type: string }
              seen_at: { type: string, format: date-time }
              serving: { type: object, additionalProperties: { type: integer } }
              rolling_out: { type: object, additionalProperties: { type: integer } }
              faults: { type: array, items: { type: string } }

    TrainingMethods:
      type: object
      required: [enabled, running, games]
      properties:
        enabled: { type: boolean, description: Whether this server has `--training`. }
        running: { type: boolean, description: Whether a run is live. }
        games:
          type: array
          items:
            type: object
            required: [game, methods, continued]
            properties:
              game: { type: string }
              methods:
                type: array
                description: The first is the default.
                items: &method
                  type: object
                  required: [method, hyperparameters]
                  properties:
                    method: { type: string }
                    hyperparameters: { type: array, items: { $ref: "#/components/schemas/Hyperparameter" } }
              continued: { type: array, items: *method, description: "The same, for a run that has `from`." }
    Hyperparameter:
      type: object
      required: [name, kind, meaning, default]
      properties:
        name: { type: string }
        kind: { enum: [integer, number, widths, boolean, choice], description: "`widths` is an array of up to 4 integers." }
        meaning: { type: string }
        default: { type: [number, boolean, string, array], items: { type: integer } }
        min: { type: number }
        above_min: { type: boolean, description: Whether `min` itself is too little. }
        layers: { type: integer, description: The most `widths`. }
        max: { type: number }
        choices: { type: array, items: { type: string } }
    TrainingRequest:
      type: object
      required: [game]
      additionalProperties: false
      properties:
        game: { $ref: "#/components/schemas/GameId" }
        name: { type: [string, "null"], maxLength: 100, description: "The version's label, on one line. By default, its method and seed." }
        method: { type: [string, "null"] }
        seed: { type: [integer, "null"], minimum: 0, description: The default is 0. }
        from: { type: [integer, string, "null"], description: "A version or an alias to start from. The run keeps its shape, and has defaults of its own." }
        hyperparameters:
          type: [object, "null"]
          description: Any that `/training-methods` lists for the method. The rest keep their defaults.
          additionalProperties: true
        _: *cache-buster
    TrainingRun:
      type: object
      required: [id, game, name, method, seed, hyperparameters, actor, state, started_at, round, curve, version, detail]
      properties:
        id: { type: integer }
        game: { type: string }
        name: { type: string }
        method: { type: string }
        seed: { type: integer }
        hyperparameters: { type: object, additionalProperties: true }
        actor: { type: string, description: The name of the token that started it. }
        state:
          enum: [running, stopping, saving, saved, stopped, failed]
          description: The first three are live.
        started_at: { type: string, format: date-time }
        round: { type: integer, description: How many of `hyperparameters.rounds` are done. }
        curve:
          type: array
          description: Up to 40 points, each a `round` with its figures. One that is not finite is null.
          items: { type: object, additionalProperties: { type: [number, "null"] } }
        version: { type: [integer, "null"], description: Once it is `saved`. }
        detail: { type: [string, "null"], description: How it ended. }
        parent: { type: [object, "null"], description: The `digest` and `version` of the model that it started from. }
    TrainingRuns:
      type: object
      required: [runs]
      properties:
        runs: { type: array, items: { $ref: "#/components/schemas/TrainingRun" } }

    Readiness:
      type: object
      required: [ready, serving, registry_id, registry, redis, faults]
      properties:
        ready: { const: true }
        serving:
          type: object
          description: This worker's version of each game.
          additionalProperties: { type: integer }
        registry_id: { type: string, description: The same in all replicas that share a registry. }
        registry: { enum: [up, read-only, down] }
        redis: { enum: [up, down, "off"] }
        faults:
          type: array
          description: Why the worker is not following the registry, and why a plug-in, a board or a model is not served.
          items: { type: string }
    Problem:
      type: object
      description: RFC 9457.
      required: [title, status, code, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        code:
          description: This list may grow.
          enum:
            - malformed_request
            - unauthorized
            - forbidden
            - unknown_game
            - unknown_model
            - not_found
            - method_not_allowed
            - gate_failed
            - conflict
            - too_large
            - invalid_request
            - invalid_state
            - illegal_action
            - invalid_model
            - limit_exceeded
            - too_many_requests
            - internal_error
            - overloaded
            - registry_unavailable
            - match_pending
        detail: { type: string, description: The cause and the way out. }
        actions:
          type: array
          description: With `illegal_action`, the legal ones.
          items: { $ref: "#/components/schemas/Action" }
        reasons: { $ref: "#/components/schemas/Reasons", description: With `gate_failed`. }
        match: { $ref: "#/components/schemas/Match", description: With `gate_failed`. }
        games: { type: integer, description: "With `match_pending`, how many have been played." }
        grade: { $ref: "#/components/schemas/Grade", description: "With `gate_failed`, the refused version's." }
        active_grade:
          description: With `gate_failed`, the active version's, if there is one.
          oneOf: [{ $ref: "#/components/schemas/Grade" }, { type: "null" }]
