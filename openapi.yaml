openapi: 3.1.0
info:
  title: bestmove
  version: 0.1.0
  summary: The best next move in a game.
  description: |
    The service keeps no session: send a position, and get its legal actions, the position after
    one, or the best of them. Each play route takes a JSON body by POST, whatever its
    `Content-Type`, or the same fields as a GET query. Any origin may call it, unless the operator
    narrows that.

    Cells count from 0 in reading order. A cell's name is its column letter (`a` is left) and row
    number (`1` is top).

    | game | `state` | `board` | `action` | `name` |
    | --- | --- | --- | --- | --- |
    | `solitaire` | 33 of `0`/`1`; the centre is cell 16 | 33 of 0/1 | 0–75 | `d2-d4` |
    | `tic-tac-toe` | 9 of `x`, `o`, `.`; then a space and `o` if O started and the counts are equal | 9 of `"x"`, `"o"`, null | a cell, 0–8 | `b2` |

    A `board` does not say whose turn it is. If O may start, keep `state`, or send `player`.
  license: { name: MIT, identifier: MIT }
servers:
  - url: .
tags:
  - name: play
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
        - $ref: "#/components/parameters/history"
        - { name: model, in: query, schema: { $ref: "#/components/schemas/ModelReference" } }
        - { name: budget, in: query, schema: { $ref: "#/components/schemas/Budget" } }
        - { name: step, in: query, schema: { $ref: "#/components/schemas/WithStep" } }
        - $ref: "#/components/parameters/ifNoneMatch"
      responses:
        "200": { $ref: "#/components/responses/BestMove" }
        "304": { $ref: "#/components/responses/NotModified" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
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
        - $ref: "#/components/parameters/history"
        - $ref: "#/components/parameters/ifNoneMatch"
      responses:
        "200": { $ref: "#/components/responses/Position" }
        "304": { $ref: "#/components/responses/NotModified" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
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

  /step:
    get:
      tags: [play]
      operationId: getStep
      summary: The position after an action
      parameters:
        - $ref: "#/components/parameters/game"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/player"
        - $ref: "#/components/parameters/history"
        - name: action
          in: query
          required: true
          description: An action or its name.
          schema: { type: string }
          example: c1
        - $ref: "#/components/parameters/ifNoneMatch"
      responses:
        "200": { $ref: "#/components/responses/Step" }
        "304": { $ref: "#/components/responses/NotModified" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422": { $ref: "#/components/responses/Invalid" }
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

components:
  parameters:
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
      schema: { $ref: "#/components/schemas/ToMove" }
    history:
      name: history
      in: query
      description: Up to 2,000 actions or names, comma-separated, already played from `state`.
      schema: { type: string }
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
      content: &problem
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
    NotFound:
      description: "`unknown_game` or `unknown_model`."
      content: *problem
    TooLarge:
      description: "`too_large`: the body is past 64 KiB."
      content: *problem
    Invalid:
      description: "`invalid_request`, `invalid_state`, `illegal_action`, `limit_exceeded` or `invalid_model`."
      content: *problem
    Unavailable:
      description: "`overloaded` or `registry_unavailable`."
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
      examples: [solitaire, tic-tac-toe]
    Action:
      type: [integer, string]
      description: An action. In solitaire and tic-tac-toe, replies give it as an integer.
    Board:
      type: array
      description: What stands on each cell, in reading order.
      items: { type: [integer, string, "null"] }
    SentState:
      description: The position, as a string or a `board`. Left out, it is the opening.
      anyOf:
        - type: string
        - type: array
          items: { type: [integer, string, boolean, "null"] }
    ToMove:
      type: [string, "null"]
      description: Who is to move in `state`. With equal counts, tic-tac-toe defaults to `x`.
    History:
      type: [array, "null"]
      description: Actions or names already played from `state`. The request is about the position after them.
      maxItems: 2000
      items: { $ref: "#/components/schemas/Action" }
    ModelReference:
      type: [integer, string, "null"]
      description: A version, as a number or a string of digits, or an alias. The default is `active`.
    Budget:
      type: [integer, "null"]
      minimum: 0
      description: How many positions the search may visit; 0 is the network alone. `/games` gives the default and the maximum.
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
        history: { $ref: "#/components/schemas/History" }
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
        history: { $ref: "#/components/schemas/History" }
        action: { type: [integer, string], description: An action or its name. }
        _: *cache-buster
    BestMoveRequest:
      type: object
      required: [game]
      additionalProperties: false
      properties:
        game: { $ref: "#/components/schemas/GameId" }
        state: { $ref: "#/components/schemas/SentState" }
        player: { $ref: "#/components/schemas/ToMove" }
        history: { $ref: "#/components/schemas/History" }
        model: { $ref: "#/components/schemas/ModelReference" }
        budget: { $ref: "#/components/schemas/Budget" }
        step: { $ref: "#/components/schemas/WithStep" }
        _: *cache-buster

    Heading:
      type: object
      required: [game, state, player, done, outcome]
      properties:
        game: { type: string }
        state: { type: string, description: The canonical string. }
        player: { type: [string, "null"], description: Who is to move; null in solitaire and when the game is over. }
        done: { type: boolean }
        outcome: { type: [string, "null"], description: "Null, `solved`, `stuck`, `draw` or the winner." }
    Path:
      type: object
      description: The cells that an action touches. Tic-tac-toe has `to` alone.
      properties:
        from: { type: integer }
        over: { type: integer }
        to: { type: integer }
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
            winning_cells:
              type: array
              description: In tic-tac-toe, the cells of the winner's lines; empty until there is one.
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
                draw; in solitaire, minus the sum of the pegs' Manhattan distances from the centre.
    Proof:
      enum: [win, draw, loss, null]
      description: Set only where the rules showed it, never on the network's word.
    Choice:
      type: object
      required: [action, name, value, proven]
      properties:
        action: { $ref: "#/components/schemas/Action" }
        name: { type: string }
        value: { type: number, description: An estimate; higher where the mover is better off. }
        proven: { $ref: "#/components/schemas/Proof" }
    BestMove:
      allOf:
        - $ref: "#/components/schemas/Heading"
        - $ref: "#/components/schemas/Path"
        - type: object
          required: [action, name, value, proven, line, nodes, truncated, ranking, model]
          properties:
            action: { type: [integer, string, "null"] }
            name: { type: [string, "null"] }
            value: { type: [number, "null"] }
            proven: { $ref: "#/components/schemas/Proof" }
            line:
              type: array
              description: The play expected, starting with `action`. With a solitaire `win`, a whole solution.
              items: { $ref: "#/components/schemas/Action" }
            nodes: { type: integer, description: Positions visited. }
            truncated: { type: boolean, description: A deadline cut the search short. }
            ranking:
              type: array
              description: Every legal action, best first. The order is what counts.
              items: { $ref: "#/components/schemas/Choice" }
            model:
              type: object
              required: [version, digest]
              properties:
                version: { type: integer }
                digest: { type: string, pattern: "^sha256:[0-9a-f]{64}$" }
            next:
              description: With `step`, the position after `action`.
              anyOf:
                - $ref: "#/components/schemas/Step"
                - type: "null"

    Game:
      type: object
      required: [game, players, opening, active, budget, cells]
      properties:
        game: { type: string }
        players: { type: array, items: { type: string } }
        opening: { type: string }
        active: { type: [integer, "null"], description: The version that this worker serves. }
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
        registry: { enum: [up, down] }
        redis: { enum: [up, down, "off"] }
        faults:
          type: array
          description: Why the worker is not following the registry, if it is not.
          items: { type: string }
    Problem:
      type: object
      description: RFC 9457.
      required: [title, status, code, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        code:
          enum:
            - malformed_request
            - unknown_game
            - unknown_model
            - not_found
            - method_not_allowed
            - too_large
            - invalid_request
            - invalid_state
            - illegal_action
            - invalid_model
            - limit_exceeded
            - internal_error
            - overloaded
            - registry_unavailable
        detail: { type: string, description: The cause and the way out. }
        actions:
          type: array
          description: With `illegal_action`, the legal ones.
          items: { $ref: "#/components/schemas/Action" }
