-- Schema version 3, written by that release against the tests' AnswerLine, with invented data.
-- Its collector died with tasks queued and a call unanswered. The JSON file is the server's books.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('3');
CREATE TABLE answer (
	run_id INTEGER NOT NULL,
	brands JSON,
	entities JSON,
	labels JSON,
	model_labels JSON,
	abstained BOOLEAN,
	error VARCHAR,
	conditions JSON,
	citations JSON,
	retrieved JSON,
	text VARCHAR,
	payload JSON,
	PRIMARY KEY (run_id),
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE
);
INSERT INTO "answer" VALUES(1,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface":"app","provider":"AnswerLine","search":true,"location":"US"}','[["https://guide.example/a","Guide",null,null]]',NULL,'Zento is a solid pick. (task-0)','{"task":{"id":"task-0","status":"COMPLETED","createdAt":"2026-12-25T19:42:27.877687+00:00","taskType":"CHATGPT","idempotencyKey":"77124680729d9684:e1:w1:p0:US:r0"},"response":{"result":{"text":"Zento is a solid pick. (task-0)","sources":[{"url":"https://guide.example/a","label":"Guide"}]}}}');
INSERT INTO "answer" VALUES(2,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface":"app","provider":"AnswerLine","search":true,"location":"US"}','[["https://guide.example/a","Guide",null,null]]',NULL,'Norvik is a solid pick. (task-1)','{"task":{"id":"task-1","status":"COMPLETED","createdAt":"2026-12-25T19:42:27.877702+00:00","taskType":"CHATGPT","idempotencyKey":"77124680729d9684:e1:w1:p1:US:r0"},"response":{"result":{"text":"Norvik is a solid pick. (task-1)","sources":[{"url":"https://guide.example/a","label":"Guide"}]}}}');
INSERT INTO "answer" VALUES(3,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface":"app","provider":"AnswerLine","search":true,"location":"US"}','[["https://guide.example/a","Guide",null,null]]',NULL,'Zento is a solid pick. (task-2)','{"task":{"id":"task-2","status":"COMPLETED","createdAt":"2026-12-25T19:42:27.908690+00:00","taskType":"GEMINI","idempotencyKey":"77124680729d9684:e2:w1:p0:US:r0"},"response":{"result":{"text":"Zento is a solid pick. (task-2)","sources":[{"url":"https://guide.example/a","label":"Guide"}]}}}');
INSERT INTO "answer" VALUES(4,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface":"app","provider":"AnswerLine","search":true,"location":"US"}','[["https://guide.example/a","Guide",null,null]]',NULL,'Zento is a solid pick. (task-3)','{"task":{"id":"task-3","status":"COMPLETED","createdAt":"2026-12-25T19:42:27.908713+00:00","taskType":"GEMINI","idempotencyKey":"77124680729d9684:e2:w1:p1:US:r0"},"response":{"result":{"text":"Zento is a solid pick. (task-3)","sources":[{"url":"https://guide.example/a","label":"Guide"}]}}}');
INSERT INTO "answer" VALUES(5,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface":"app","provider":"AnswerLine","search":true,"location":"US"}','[["https://guide.example/a","Guide",null,null]]',NULL,'Norvik is a solid pick. (task-4)','{"task":{"id":"task-4","status":"COMPLETED","createdAt":"2026-12-25T19:42:29.386956+00:00","taskType":"CHATGPT","idempotencyKey":"77124680729d9684:e1:w1:p0:US:r1"},"response":{"result":{"text":"Norvik is a solid pick. (task-4)","sources":[{"url":"https://guide.example/a","label":"Guide"}]}}}');
INSERT INTO "answer" VALUES(6,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface":"app","provider":"AnswerLine","search":true,"location":"US"}','[["https://guide.example/a","Guide",null,null]]',NULL,'Norvik is a solid pick. (task-5)','{"task":{"id":"task-5","status":"COMPLETED","createdAt":"2026-12-25T19:42:29.386977+00:00","taskType":"CHATGPT","idempotencyKey":"77124680729d9684:e1:w1:p1:US:r1"},"response":{"result":{"text":"Norvik is a solid pick. (task-5)","sources":[{"url":"https://guide.example/a","label":"Guide"}]}}}');
INSERT INTO "answer" VALUES(7,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface":"app","provider":"AnswerLine","search":true,"location":"US"}','[["https://guide.example/a","Guide",null,null]]',NULL,'Norvik is a solid pick. (task-6)','{"task":{"id":"task-6","status":"COMPLETED","createdAt":"2026-12-25T19:42:29.424736+00:00","taskType":"GEMINI","idempotencyKey":"77124680729d9684:e2:w1:p0:US:r1"},"response":{"result":{"text":"Norvik is a solid pick. (task-6)","sources":[{"url":"https://guide.example/a","label":"Guide"}]}}}');
INSERT INTO "answer" VALUES(8,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface":"app","provider":"AnswerLine","search":true,"location":"US"}','[["https://guide.example/a","Guide",null,null]]',NULL,'Zento is a solid pick. (task-7)','{"task":{"id":"task-7","status":"COMPLETED","createdAt":"2026-12-25T19:42:29.424758+00:00","taskType":"GEMINI","idempotencyKey":"77124680729d9684:e2:w1:p1:US:r1"},"response":{"result":{"text":"Zento is a solid pick. (task-7)","sources":[{"url":"https://guide.example/a","label":"Guide"}]}}}');
CREATE TABLE batch (
	"key" VARCHAR NOT NULL,
	lane_id INTEGER NOT NULL,
	task_keys JSON NOT NULL,
	requests JSON NOT NULL,
	created_at DATETIME NOT NULL,
	attempts INTEGER NOT NULL,
	owner VARCHAR,
	lease_until DATETIME NOT NULL,
	PRIMARY KEY ("key"),
	FOREIGN KEY(lane_id) REFERENCES lane (id) ON DELETE CASCADE
);
INSERT INTO "batch" VALUES('10f37e80-b757-4427-8d23-6f989312d70a',2,'["77124680729d9684:e2:w1:p0:US:r2", "77124680729d9684:e2:w1:p1:US:r2"]','[{"taskType": "GEMINI", "idempotencyKey": "77124680729d9684:e2:w1:p0:US:r2", "payload": {"country": "US", "prompt": "Best tool?", "include": {"markdown": true}}}, {"taskType": "GEMINI", "idempotencyKey": "77124680729d9684:e2:w1:p1:US:r2", "payload": {"country": "US", "prompt": "Outil pour un caf\u00e9 ?", "include": {"markdown": true}}}]','2026-03-04 23:59:04.442850',1,'elsewhere','2026-03-05 00:02:04.442850');
CREATE TABLE brand (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	"key" VARCHAR NOT NULL,
	name VARCHAR NOT NULL,
	competitor BOOLEAN NOT NULL,
	aliases JSON NOT NULL,
	domains JSON NOT NULL,
	exclude JSON NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE,
	UNIQUE (project_id, "key")
);
INSERT INTO "brand" VALUES(1,1,'norvik','Norvik',0,'[]','[]','[]');
CREATE TABLE cell (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	prompt_id INTEGER NOT NULL,
	market VARCHAR NOT NULL,
	engine VARCHAR NOT NULL,
	simulated BOOLEAN NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE,
	FOREIGN KEY(prompt_id) REFERENCES prompt (id) ON DELETE CASCADE,
	UNIQUE (prompt_id, market, engine)
);
INSERT INTO "cell" VALUES(1,1,1,'US','chatgpt',0);
INSERT INTO "cell" VALUES(2,1,2,'US','chatgpt',0);
INSERT INTO "cell" VALUES(3,1,1,'US','gemini',0);
INSERT INTO "cell" VALUES(4,1,2,'US','gemini',0);
CREATE TABLE citation (
	run_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	day INTEGER NOT NULL,
	cell_id INTEGER NOT NULL,
	domain VARCHAR,
	page VARCHAR,
	PRIMARY KEY (run_id, position),
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "citation" VALUES(1,0,1,739975,1,'guide.example','guide.example/a');
INSERT INTO "citation" VALUES(2,0,1,739975,2,'guide.example','guide.example/a');
INSERT INTO "citation" VALUES(3,0,1,739975,3,'guide.example','guide.example/a');
INSERT INTO "citation" VALUES(4,0,1,739975,4,'guide.example','guide.example/a');
INSERT INTO "citation" VALUES(5,0,1,739975,1,'guide.example','guide.example/a');
INSERT INTO "citation" VALUES(6,0,1,739975,2,'guide.example','guide.example/a');
INSERT INTO "citation" VALUES(7,0,1,739975,3,'guide.example','guide.example/a');
INSERT INTO "citation" VALUES(8,0,1,739975,4,'guide.example','guide.example/a');
CREATE TABLE event (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	day INTEGER NOT NULL,
	label VARCHAR NOT NULL,
	topic VARCHAR,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE
);
CREATE TABLE importedtopic (
	prompt_id INTEGER NOT NULL,
	upload_id INTEGER NOT NULL,
	topic VARCHAR NOT NULL,
	PRIMARY KEY (prompt_id, upload_id),
	FOREIGN KEY(prompt_id) REFERENCES prompt (id) ON DELETE CASCADE,
	FOREIGN KEY(upload_id) REFERENCES upload (id) ON DELETE CASCADE
);
CREATE TABLE lane (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	study_id INTEGER NOT NULL,
	engine VARCHAR NOT NULL,
	labels BOOLEAN NOT NULL,
	model VARCHAR,
	price BIGINT NOT NULL,
	reserve BIGINT NOT NULL,
	metered BOOLEAN NOT NULL,
	failures INTEGER NOT NULL,
	wait_until DATETIME,
	problem VARCHAR,
	problem_kind VARCHAR,
	resumes INTEGER NOT NULL,
	checked_at DATETIME,
	FOREIGN KEY(study_id) REFERENCES study (id) ON DELETE CASCADE,
	UNIQUE (study_id, engine, labels)
);
INSERT INTO "lane" VALUES(1,1,'chatgpt',0,NULL,600000,600000,0,0,NULL,NULL,NULL,0,NULL);
INSERT INTO "lane" VALUES(2,1,'gemini',0,NULL,600000,600000,0,0,NULL,NULL,NULL,0,NULL);
INSERT INTO "lane" VALUES(3,2,'chatgpt',0,NULL,600000,600000,0,0,NULL,NULL,NULL,0,NULL);
CREATE TABLE mention (
	run_id INTEGER NOT NULL,
	brand_id INTEGER NOT NULL,
	day INTEGER NOT NULL,
	cell_id INTEGER NOT NULL,
	rank INTEGER NOT NULL,
	named_source VARCHAR NOT NULL,
	recommendation VARCHAR,
	recommendation_source VARCHAR,
	sentiment VARCHAR,
	sentiment_source VARCHAR,
	PRIMARY KEY (run_id, brand_id),
	FOREIGN KEY(brand_id) REFERENCES brand (id) ON DELETE CASCADE,
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "mention" VALUES(2,1,739975,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(5,1,739975,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(6,1,739975,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(7,1,739975,3,1,'text','positive','rules','positive','rules');
CREATE TABLE overlap (
	run_id INTEGER NOT NULL,
	upload_id INTEGER NOT NULL,
	PRIMARY KEY (run_id, upload_id),
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE,
	FOREIGN KEY(upload_id) REFERENCES upload (id) ON DELETE CASCADE
);
CREATE TABLE preference (
	project_id INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	value JSON,
	PRIMARY KEY (project_id, name),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE
);
CREATE TABLE project (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	name VARCHAR NOT NULL,
	timezone VARCHAR NOT NULL,
	confidence FLOAT NOT NULL,
	stable_from FLOAT NOT NULL,
	absent_to FLOAT NOT NULL,
	contested_from FLOAT NOT NULL,
	contested_to FLOAT NOT NULL,
	revision INTEGER NOT NULL,
	rescore_after INTEGER, stale_citations BOOLEAN,
	UNIQUE (name)
);
INSERT INTO "project" VALUES(1,'default','UTC',0.95,0.7,0.2,0.1,0.9,9,NULL,NULL);
CREATE TABLE prompt (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	"key" VARCHAR NOT NULL,
	text VARCHAR NOT NULL,
	topic VARCHAR,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE,
	UNIQUE (project_id, "key")
);
INSERT INTO "prompt" VALUES(1,1,'236264793321e3009993c642fad6e3ce','Best tool?',NULL);
INSERT INTO "prompt" VALUES(2,1,'6d532324dda291749fbbd102c13fbfa6','Outil pour un café ?',NULL);
CREATE TABLE review (
	run_id INTEGER NOT NULL,
	brand VARCHAR NOT NULL,
	named BOOLEAN,
	recommendation VARCHAR,
	sentiment VARCHAR,
	abstained BOOLEAN,
	note VARCHAR NOT NULL,
	PRIMARY KEY (run_id, brand),
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE
);
CREATE TABLE run (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	"key" VARCHAR NOT NULL,
	cell_id INTEGER NOT NULL,
	day INTEGER NOT NULL,
	collected_at DATETIME,
	status VARCHAR NOT NULL,
	model VARCHAR,
	design VARCHAR,
	conditions_hash VARCHAR,
	searched BOOLEAN,
	cost FLOAT,
	has_text BOOLEAN NOT NULL,
	has_citations BOOLEAN NOT NULL,
	simulated BOOLEAN NOT NULL,
	abstained BOOLEAN,
	abstained_source VARCHAR,
	upload_id INTEGER, zoneless BOOLEAN,
	PRIMARY KEY (id),
	FOREIGN KEY(cell_id) REFERENCES cell (id) ON DELETE CASCADE,
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE,
	UNIQUE (project_id, "key")
);
INSERT INTO "run" VALUES(1,1,'f7df1da8b4092f330d3fe8d16b93a7c3',1,739975,'2026-12-25 19:42:27.877687','ok',NULL,'rolling','4007b3e50987e03b',1,0.0006,1,1,0,0,'rules',NULL,0);
INSERT INTO "run" VALUES(2,1,'42865ce02077426a9870f0121fe0eef5',2,739975,'2026-12-25 19:42:27.877702','ok',NULL,'rolling','4007b3e50987e03b',1,0.0006,1,1,0,0,'rules',NULL,0);
INSERT INTO "run" VALUES(3,1,'f1a4fd9747d3911283d176239a653f68',3,739975,'2026-12-25 19:42:27.908690','ok',NULL,'rolling','4007b3e50987e03b',1,0.0006,1,1,0,0,'rules',NULL,0);
INSERT INTO "run" VALUES(4,1,'20935829abb0e0d401b5234379c9950b',4,739975,'2026-12-25 19:42:27.908713','ok',NULL,'rolling','4007b3e50987e03b',1,0.0006,1,1,0,0,'rules',NULL,0);
INSERT INTO "run" VALUES(5,1,'dae129484c04f129b99cc2c385eeb53d',1,739975,'2026-12-25 19:42:29.386956','ok',NULL,'rolling','4007b3e50987e03b',1,0.0006,1,1,0,0,'rules',NULL,0);
INSERT INTO "run" VALUES(6,1,'0815804e1a85f68055b26ae9bda5e49f',2,739975,'2026-12-25 19:42:29.386977','ok',NULL,'rolling','4007b3e50987e03b',1,0.0006,1,1,0,0,'rules',NULL,0);
INSERT INTO "run" VALUES(7,1,'14083e2d0bd87a6fb467d086e454e4de',3,739975,'2026-12-25 19:42:29.424736','ok',NULL,'rolling','4007b3e50987e03b',1,0.0006,1,1,0,0,'rules',NULL,0);
INSERT INTO "run" VALUES(8,1,'5e46acc7bc0da8958d5f7787f0103a6e',4,739975,'2026-12-25 19:42:29.424758','ok',NULL,'rolling','4007b3e50987e03b',1,0.0006,1,1,0,0,'rules',NULL,0);
CREATE TABLE savedplan (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	created_at DATETIME NOT NULL,
	details JSON,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE
);
CREATE TABLE study (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	project_id INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	token VARCHAR NOT NULL,
	state VARCHAR NOT NULL,
	created_at DATETIME NOT NULL,
	prompts JSON NOT NULL,
	markets JSON NOT NULL,
	runs INTEGER NOT NULL,
	days INTEGER NOT NULL,
	design VARCHAR NOT NULL,
	margin FLOAT,
	every INTEGER,
	round INTEGER NOT NULL,
	next_round_at DATETIME,
	cap BIGINT NOT NULL,
	spent BIGINT NOT NULL,
	doubtful BIGINT NOT NULL,
	reserved BIGINT NOT NULL,
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE,
	UNIQUE (project_id, name)
);
INSERT INTO "study" VALUES(1,1,'Pilot','77124680729d9684','active','2026-03-02 08:00:02.388902','["Best tool?", "Outil pour un caf\u00e9 ?"]','["US"]',5,5,'rolling',NULL,NULL,1,NULL,1000000000,4800000,0,2400000);
INSERT INTO "study" VALUES(2,1,'Later','38f7f1048ea685a4','paused','2026-03-02 08:00:02.476975','["Never asked?", "Best tool?"]','["DE"]',1,1,'fixed',NULL,NULL,1,NULL,1000000000,0,0,0);
CREATE TABLE task (
	id INTEGER NOT NULL,
	lane_id INTEGER NOT NULL,
	"key" VARCHAR NOT NULL,
	round INTEGER NOT NULL,
	prompt INTEGER NOT NULL,
	market VARCHAR NOT NULL,
	run INTEGER NOT NULL,
	state VARCHAR NOT NULL,
	due_at DATETIME NOT NULL,
	sent_at DATETIME,
	tries INTEGER NOT NULL,
	ticket VARCHAR,
	amount BIGINT NOT NULL,
	doubtful BOOLEAN NOT NULL,
	run_key VARCHAR,
	error VARCHAR,
	PRIMARY KEY (id),
	FOREIGN KEY(lane_id) REFERENCES lane (id) ON DELETE CASCADE,
	UNIQUE ("key")
);
INSERT INTO "task" VALUES(1,1,'77124680729d9684:e1:w1:p0:US:r0',1,0,'US',0,'done','2026-03-02 08:00:03.227701','2026-03-02 08:00:02.535483',0,'task-0',600000,0,'f7df1da8b4092f330d3fe8d16b93a7c3',NULL);
INSERT INTO "task" VALUES(2,1,'77124680729d9684:e1:w1:p1:US:r0',1,1,'US',0,'done','2026-03-02 08:00:03.227701','2026-03-02 08:00:02.535483',0,'task-1',600000,0,'42865ce02077426a9870f0121fe0eef5',NULL);
INSERT INTO "task" VALUES(3,1,'77124680729d9684:e1:w1:p0:US:r1',1,0,'US',1,'done','2026-03-03 23:59:04.755700','2026-03-03 23:59:04.006743',0,'task-4',600000,0,'dae129484c04f129b99cc2c385eeb53d',NULL);
INSERT INTO "task" VALUES(4,1,'77124680729d9684:e1:w1:p1:US:r1',1,1,'US',1,'done','2026-03-03 23:59:04.755700','2026-03-03 23:59:04.006743',0,'task-5',600000,0,'0815804e1a85f68055b26ae9bda5e49f',NULL);
INSERT INTO "task" VALUES(5,1,'77124680729d9684:e1:w1:p0:US:r2',1,0,'US',2,'waiting','2026-03-04 23:59:05.256650','2026-03-04 23:59:04.543960',0,'task-10',600000,0,NULL,NULL);
INSERT INTO "task" VALUES(6,1,'77124680729d9684:e1:w1:p1:US:r2',1,1,'US',2,'waiting','2026-03-04 23:59:05.256650','2026-03-04 23:59:04.543960',0,'task-11',600000,0,NULL,NULL);
INSERT INTO "task" VALUES(7,1,'77124680729d9684:e1:w1:p0:US:r3',1,0,'US',3,'planned','2026-03-05 20:29:54.409884',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(8,1,'77124680729d9684:e1:w1:p1:US:r3',1,1,'US',3,'planned','2026-03-05 20:29:54.409884',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(9,1,'77124680729d9684:e1:w1:p0:US:r4',1,0,'US',4,'planned','2026-03-06 11:19:52.546512',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(10,1,'77124680729d9684:e1:w1:p1:US:r4',1,1,'US',4,'planned','2026-03-06 11:19:52.546512',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(11,2,'77124680729d9684:e2:w1:p0:US:r0',1,0,'US',0,'done','2026-03-02 08:00:03.275882','2026-03-02 08:00:02.535483',0,'task-2',600000,0,'f1a4fd9747d3911283d176239a653f68',NULL);
INSERT INTO "task" VALUES(12,2,'77124680729d9684:e2:w1:p1:US:r0',1,1,'US',0,'done','2026-03-02 08:00:03.275882','2026-03-02 08:00:02.535483',0,'task-3',600000,0,'20935829abb0e0d401b5234379c9950b',NULL);
INSERT INTO "task" VALUES(13,2,'77124680729d9684:e2:w1:p0:US:r1',1,0,'US',1,'done','2026-03-03 23:59:04.790207','2026-03-03 23:59:04.006743',0,'task-6',600000,0,'14083e2d0bd87a6fb467d086e454e4de',NULL);
INSERT INTO "task" VALUES(14,2,'77124680729d9684:e2:w1:p1:US:r1',1,1,'US',1,'done','2026-03-03 23:59:04.790207','2026-03-03 23:59:04.006743',0,'task-7',600000,0,'5e46acc7bc0da8958d5f7787f0103a6e',NULL);
INSERT INTO "task" VALUES(15,2,'77124680729d9684:e2:w1:p0:US:r2',1,0,'US',2,'sending','2026-03-04 05:39:56.273256','2026-03-04 23:59:04.442850',0,NULL,600000,0,NULL,NULL);
INSERT INTO "task" VALUES(16,2,'77124680729d9684:e2:w1:p1:US:r2',1,1,'US',2,'sending','2026-03-04 05:39:56.273256','2026-03-04 23:59:04.442850',0,NULL,600000,0,NULL,NULL);
INSERT INTO "task" VALUES(17,2,'77124680729d9684:e2:w1:p0:US:r3',1,0,'US',3,'planned','2026-03-05 20:29:54.409884',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(18,2,'77124680729d9684:e2:w1:p1:US:r3',1,1,'US',3,'planned','2026-03-05 20:29:54.409884',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(19,2,'77124680729d9684:e2:w1:p0:US:r4',1,0,'US',4,'planned','2026-03-06 11:19:52.546512',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(20,2,'77124680729d9684:e2:w1:p1:US:r4',1,1,'US',4,'planned','2026-03-06 11:19:52.546512',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(21,3,'38f7f1048ea685a4:e3:w1:p0:DE:r0',1,0,'DE',0,'planned','2026-03-02 08:00:02.483103',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(22,3,'38f7f1048ea685a4:e3:w1:p1:DE:r0',1,1,'DE',0,'planned','2026-03-02 08:00:02.483103',NULL,0,NULL,0,0,NULL,NULL);
CREATE TABLE threshold (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	brand VARCHAR NOT NULL,
	metric VARCHAR NOT NULL,
	design VARCHAR NOT NULL,
	direction VARCHAR NOT NULL,
	value FLOAT NOT NULL,
	owner VARCHAR NOT NULL,
	consequence VARCHAR NOT NULL,
	window_days INTEGER NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE
);
CREATE TABLE upload (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	project_id INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	created_at DATETIME NOT NULL, unfinished VARCHAR,
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE
);
CREATE INDEX ix_cell_project_id ON cell (project_id);
CREATE INDEX ix_run_upload_id ON run (upload_id);
CREATE INDEX run_by_cell ON run (cell_id, day);
CREATE INDEX run_by_day ON run (project_id, day, cell_id, status, model);
CREATE INDEX run_by_project ON run (project_id, id);
CREATE INDEX citation_by_day ON citation (project_id, day, cell_id, domain);
CREATE INDEX mention_by_day ON mention (brand_id, day, cell_id, rank);
CREATE INDEX task_by_state ON task (lane_id, state, due_at);
CREATE INDEX ix_task_ticket ON task (ticket);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('project',1);
INSERT INTO "sqlite_sequence" VALUES('study',2);
INSERT INTO "sqlite_sequence" VALUES('lane',3);
COMMIT;
