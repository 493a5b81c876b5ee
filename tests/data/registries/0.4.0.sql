-- A registry as release 0.4.0 wrote it, with small models. Never edit this file.
BEGIN TRANSACTION;
CREATE TABLE about (
	id VARCHAR(36) NOT NULL, 
	oldest_release VARCHAR(32) NOT NULL, 
	CONSTRAINT pk_about PRIMARY KEY (id)
);
INSERT INTO "about" VALUES('ed98904e-e1f1-4d07-bc6f-b027587c217b','0.1.0');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE aliases (
	game VARCHAR(64) NOT NULL, 
	alias VARCHAR(32) NOT NULL, 
	version INTEGER NOT NULL, 
	CONSTRAINT pk_aliases PRIMARY KEY (game, alias), 
	CONSTRAINT fk_aliases_versions FOREIGN KEY(game, version) REFERENCES versions (game, version)
);
INSERT INTO "aliases" VALUES('solitaire','active',1);
INSERT INTO "aliases" VALUES('tic-tac-toe','active',2);
INSERT INTO "aliases" VALUES('tic-tac-toe','canary',5);
CREATE TABLE barred (
	game VARCHAR(64) NOT NULL, 
	digest VARCHAR(71) NOT NULL, 
	CONSTRAINT pk_barred PRIMARY KEY (game, digest)
);
INSERT INTO "barred" VALUES('tic-tac-toe','sha256:d53db6d9c20f12b621c334cbcad7ac7f90fc512a953cb26e81c1ae9dae558bb4');
CREATE TABLE events (
	id INTEGER NOT NULL, 
	game VARCHAR(64) NOT NULL, 
	at DATETIME NOT NULL, 
	actor TEXT NOT NULL, 
	event VARCHAR(16) NOT NULL, 
	alias VARCHAR(32), 
	from_version INTEGER, 
	to_version INTEGER, 
	reason TEXT, 
	forced BOOLEAN NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (id)
);
INSERT INTO "events" VALUES(1,'solitaire','2026-12-25 17:55:36.465362','bestmove','push',NULL,NULL,1,NULL,0);
INSERT INTO "events" VALUES(2,'solitaire','2026-12-25 17:55:36.468176','bestmove','switch','active',NULL,1,'the starter',0);
INSERT INTO "events" VALUES(3,'tic-tac-toe','2026-12-25 17:55:38.665641','bestmove','push',NULL,NULL,1,NULL,0);
INSERT INTO "events" VALUES(4,'tic-tac-toe','2026-12-25 17:55:38.666399','bestmove','switch','active',NULL,1,'the starter',0);
INSERT INTO "events" VALUES(5,'tic-tac-toe','2026-12-25 17:55:40.505497','bootstrap','push',NULL,NULL,2,NULL,0);
INSERT INTO "events" VALUES(6,'tic-tac-toe','2026-12-25 17:55:42.278723','bootstrap','push',NULL,NULL,3,NULL,0);
INSERT INTO "events" VALUES(7,'tic-tac-toe','2026-12-25 17:55:44.192522','bootstrap','push',NULL,NULL,4,NULL,0);
INSERT INTO "events" VALUES(8,'tic-tac-toe','2026-12-25 17:55:46.304402','bootstrap','push',NULL,NULL,5,NULL,0);
INSERT INTO "events" VALUES(9,'tic-tac-toe','2026-12-25 17:55:46.314791','bootstrap','switch','active',1,2,'opens on b3',1);
INSERT INTO "events" VALUES(10,'tic-tac-toe','2026-12-25 17:55:46.321470','bootstrap','switch','active',2,3,'opens on a2',1);
INSERT INTO "events" VALUES(11,'tic-tac-toe','2026-12-25 17:55:46.329869','bootstrap','rollback','active',3,2,'b3 was better',0);
INSERT INTO "events" VALUES(12,'tic-tac-toe','2026-12-25 17:55:46.336019','bootstrap','switch','canary',NULL,5,NULL,0);
INSERT INTO "events" VALUES(13,'tic-tac-toe','2026-12-25 17:55:46.341140','bootstrap','prune',NULL,3,NULL,NULL,0);
INSERT INTO "events" VALUES(14,'tic-tac-toe','2026-12-25 17:55:46.342148','bootstrap','prune',NULL,4,NULL,NULL,0);
CREATE TABLE tokens (
	digest VARCHAR(71) NOT NULL, 
	name VARCHAR(64) NOT NULL, 
	scopes JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	revoked_at DATETIME, 
	CONSTRAINT pk_tokens PRIMARY KEY (digest)
);
INSERT INTO "tokens" VALUES('sha256:4d92f3facccc9558bb34534bc0f42a1ed97e9ac9ecd3c2f19b8c2bed252827e2','bootstrap','["operate"]','2026-12-25 17:55:38.671093',NULL);
INSERT INTO "tokens" VALUES('sha256:0045695ab5c1d75525e926dc5d3376710ba101e3aa9c2af7fb1344f16348e37a','ci','["publish"]','2026-12-25 17:55:38.673694','2026-12-25 17:55:38.675530');
CREATE TABLE training_runs (
	id INTEGER NOT NULL, 
	"plan" JSON NOT NULL, 
	actor TEXT NOT NULL, 
	state VARCHAR(16) NOT NULL, 
	started_at DATETIME NOT NULL, 
	seen_at DATETIME NOT NULL, 
	round INTEGER NOT NULL, 
	curve JSON NOT NULL, 
	version INTEGER, 
	detail TEXT, 
	CONSTRAINT pk_training_runs PRIMARY KEY (id)
);
INSERT INTO "training_runs" VALUES(1,'{"game": "tic-tac-toe", "name": "na\u00efve", "method": "supervised", "seed": 0, "hyperparameters": {"rounds": 400, "learning_rate": 0.02, "symmetry": true, "hidden": [64, 64], "batch_size": 128, "optimiser": "muon", "traps": 0.5}}','ops','stopped','2026-12-26 10:25:40.000000','2026-12-26 10:25:40.000000',1,'[{"round": 1, "loss": 0.5}]',NULL,'It was stopped, and nothing was saved.');
CREATE TABLE versions (
	game VARCHAR(64) NOT NULL, 
	version INTEGER NOT NULL, 
	digest VARCHAR(71) NOT NULL, 
	size INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	card JSON NOT NULL, 
	grade JSON NOT NULL, 
	model BLOB NOT NULL, 
	CONSTRAINT pk_versions PRIMARY KEY (game, version), 
	CONSTRAINT uq_versions_game_digest UNIQUE (game, digest)
);
INSERT INTO "versions" VALUES('solitaire',1,'sha256:d3b996405928677d9892dfc92ad5dd8a46fbb5038f3c7a85ddad95abbfde06cb',245,'2026-12-25 17:55:36.463487','{"name": "small"}','{"exam": "solitaire/exam-1/search-1", "positions": 2000, "score": 0.044, "alone": 0.0005, "with_search": 0.0875, "mistakes": [{"state": "110110110011010010000000010011001", "budget": 0, "played": "c1-c3", "right": ["c1-e1", "a3-c3", "e7-e5"]}, {"state": "001000010010111101000010110011011", "budget": 0, "played": "b3-b5", "right": ["c4-c6", "e4-e2", "e7-c7"]}, {"state": "101010001101100110010001010100000", "budget": 0, "played": "c3-c5", "right": ["g3-g5", "c4-c2", "c4-e4", "d4-d6"]}]}',X'080A3AEA010A110A01780A017712017022064D61744D756C0A0E0A01700A016212017922034164641204746573742A90010821080110014201774A84010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002A0B10014201624A04000000005A140A0178120F0A0D080112090A0312014E0A02082162090A017912040A02080142040A001012');
INSERT INTO "versions" VALUES('tic-tac-toe',1,'sha256:622cda0c297b6c2ec3538a5808a08d02cecc5e206a9266aac6f606802a3c2b93',183,'2026-12-25 17:55:38.665034','{"name": "small"}','{"exam": "tic-tac-toe/exam-1/search-1", "positions": 4520, "score": 0.90476, "alone": 0.81173, "with_search": 0.99779, "mistakes": [{"state": "xoxoxxo..", "budget": 0, "played": "b3", "right": ["c3"]}, {"state": "xoxox.ox.", "budget": 0, "played": "c2", "right": ["c3"]}, {"state": "xoxox..xo", "budget": 0, "played": "c2", "right": ["a3"]}]}',X'080A3AAC010A110A01780A017712017022064D61744D756C0A0E0A01700A016212017922034164641204746573742A530812080110014201774A480000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002A0B10014201624A04000000005A140A0178120F0A0D080112090A0312014E0A02081262090A017912040A02080142040A001012');
INSERT INTO "versions" VALUES('tic-tac-toe',2,'sha256:0d3037ca2af4f8f56b720d3920703470367aaa06df38fb84a39ea5b14d50f1fd',183,'2026-12-25 17:55:40.505000','{"name": "na\u00efve", "cell": 7}','{"exam": "tic-tac-toe/exam-1/search-1", "positions": 4520, "score": 0.8979, "alone": 0.79801, "with_search": 0.99779, "mistakes": [{"state": "xoxoxxo..", "budget": 0, "played": "b3", "right": ["c3"]}, {"state": "xoxox.ox.", "budget": 0, "played": "c2", "right": ["c3"]}, {"state": "xoxoxx..o", "budget": 0, "played": "b3", "right": ["a3"]}]}',X'080A3AAC010A110A01780A017712017022064D61744D756C0A0E0A01700A016212017922034164641204746573742A530812080110014201774A4800000080000000800000008000000080000000800000008000000080000000800000008000000080000000800000008000000080000000800000008000000080000080BF000000802A0B10014201624A04000000005A140A0178120F0A0D080112090A0312014E0A02081262090A017912040A02080142040A001012');
INSERT INTO "versions" VALUES('tic-tac-toe',5,'sha256:5870e76169fa547a347ef2a774ac633b067077855c7f55bdfee27e51e3d04cdf',183,'2026-12-25 17:55:46.303593','{"name": "na\u00efve", "cell": 1}','{"exam": "tic-tac-toe/exam-1/search-1", "positions": 4520, "score": 0.89868, "alone": 0.79956, "with_search": 0.99779, "mistakes": [{"state": "xoxoxxo..", "budget": 0, "played": "b3", "right": ["c3"]}, {"state": "xoxox.ox.", "budget": 0, "played": "c2", "right": ["c3"]}, {"state": "xoxox..xo", "budget": 0, "played": "c2", "right": ["a3"]}]}',X'080A3AAC010A110A01780A017712017022064D61744D756C0A0E0A01700A016212017922034164641204746573742A530812080110014201774A4800000080000000800000008000000080000000800000008000000080000000800000008000000080000080BF000000800000008000000080000000800000008000000080000000802A0B10014201624A04000000005A140A0178120F0A0D080112090A0312014E0A02081262090A017912040A02080142040A001012');
CREATE TABLE workers (
	id TEXT NOT NULL, 
	seen_at DATETIME NOT NULL, 
	serving JSON NOT NULL, 
	faults JSON NOT NULL, 
	CONSTRAINT pk_workers PRIMARY KEY (id)
);
INSERT INTO "workers" VALUES('host-1-0000','2026-12-25 17:55:46.000000','{"solitaire": 1, "tic-tac-toe": 2}','[]');
COMMIT;
