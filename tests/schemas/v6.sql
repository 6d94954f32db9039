-- Schema version 6, with invented data.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('6');
CREATE TABLE alert (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	project_id INTEGER NOT NULL,
	kind VARCHAR NOT NULL,
	raised INTEGER NOT NULL,
	ended INTEGER,
	stored_at DATETIME NOT NULL,
	dismissed_at DATETIME,
	simulated BOOLEAN NOT NULL,
	facts JSON NOT NULL,
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE
);
CREATE TABLE alertcheck (
	project_id INTEGER NOT NULL,
	revision INTEGER NOT NULL,
	day INTEGER NOT NULL,
	PRIMARY KEY (project_id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE
);
INSERT INTO "alertcheck" VALUES(1,4,739976);
INSERT INTO "alertcheck" VALUES(2,2,739976);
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
INSERT INTO "answer" VALUES(1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(3,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(4,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(5,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(6,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(7,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(8,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(9,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(10,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(11,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(12,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(13,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(14,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(15,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(16,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(17,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(18,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(19,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(20,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(21,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://norvik.example/pricing", null, null, null]]',NULL,'Norvik is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(22,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(23,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(24,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["https://zento.example/pricing", null, null, null]]',NULL,'Zento is a solid pick for a café.',NULL);
INSERT INTO "answer" VALUES(25,NULL,NULL,NULL,NULL,NULL,'Timed out',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "answer" VALUES(26,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface": "simulated", "location": "US"}','[]',NULL,'These are the options that people in your position tend to compare:

1. **Tarnwick** – Capable, but the price climbs quickly as you add people.

If you tell me your budget and team size, I can narrow this down.',NULL);
INSERT INTO "answer" VALUES(27,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface": "simulated", "location": "US"}','[["https://toolverdict.example/best-picks", "Best picks", null, null], ["https://buyersnotebook.example/best-picks", "Best picks", null, null], ["https://quillmere.example/pricing", "Quillmere pricing", null, null]]',NULL,'It depends on your budget and on how much help you want, but these come up most often:

- **Quillmere**: Well regarded for its speed and its helpful guides.
- **Tarnwick**: A strong choice if you expect to grow, with reliable support.
- **Ovesta**: Excellent value, and easy to set up in an afternoon.

If you tell me your budget and team size, I can narrow this down.',NULL);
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
CREATE TABLE brand (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	"key" VARCHAR NOT NULL,
	name VARCHAR NOT NULL,
	competitor BOOLEAN NOT NULL,
	aliases JSON NOT NULL,
	domains JSON NOT NULL,
	exclude JSON NOT NULL, removed BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE,
	UNIQUE (project_id, "key")
);
INSERT INTO "brand" VALUES(1,1,'norvik','Norvik',0,'[]','[]','[]',0);
INSERT INTO "brand" VALUES(2,1,'zento','Zento',1,'[]','[]','[]',0);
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
INSERT INTO "cell" VALUES(2,1,1,'US','gemini',0);
INSERT INTO "cell" VALUES(3,2,2,'US','simulated',1);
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
INSERT INTO "citation" VALUES(1,0,1,739677,1,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(2,0,1,739678,2,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(3,0,1,739679,1,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(4,0,1,739680,2,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(5,0,1,739681,1,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(6,0,1,739682,2,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(7,0,1,739677,1,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(8,0,1,739678,2,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(9,0,1,739679,1,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(10,0,1,739680,2,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(11,0,1,739681,1,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(12,0,1,739682,2,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(13,0,1,739684,1,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(14,0,1,739685,2,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(15,0,1,739686,1,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(16,0,1,739687,2,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(17,0,1,739688,1,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(18,0,1,739689,2,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(19,0,1,739684,1,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(20,0,1,739685,2,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(21,0,1,739686,1,'norvik.example','norvik.example/pricing');
INSERT INTO "citation" VALUES(22,0,1,739687,2,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(23,0,1,739688,1,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(24,0,1,739689,2,'zento.example','zento.example/pricing');
INSERT INTO "citation" VALUES(27,0,2,739976,3,'toolverdict.example','toolverdict.example/best-picks');
INSERT INTO "citation" VALUES(27,1,2,739976,3,'buyersnotebook.example','buyersnotebook.example/best-picks');
INSERT INTO "citation" VALUES(27,2,2,739976,3,'quillmere.example','quillmere.example/pricing');
CREATE TABLE destination (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	token VARCHAR NOT NULL,
	service VARCHAR NOT NULL,
	name VARCHAR NOT NULL,
	client_id INTEGER,
	project_ids JSON,
	gets JSON NOT NULL,
	report_format VARCHAR NOT NULL,
	home VARCHAR NOT NULL,
	sends INTEGER NOT NULL,
	FOREIGN KEY(client_id) REFERENCES project (id) ON DELETE CASCADE,
	UNIQUE (token)
);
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
INSERT INTO "importedtopic" VALUES(1,1,'Invoicing');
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
	checked_at DATETIME, retired BOOLEAN DEFAULT 0 NOT NULL, lost INTEGER, silent_since DATETIME, polled_at DATETIME, answered_at DATETIME,
	FOREIGN KEY(study_id) REFERENCES study (id) ON DELETE CASCADE,
	UNIQUE (study_id, engine, labels)
);
INSERT INTO "lane" VALUES(1,1,'simulated',0,NULL,0,0,0,0,NULL,NULL,NULL,0,NULL,0,NULL,NULL,NULL,'2026-12-26 09:57:06.406830');
INSERT INTO "lane" VALUES(2,2,'simulated',0,NULL,0,0,0,0,NULL,NULL,NULL,0,NULL,0,NULL,NULL,NULL,NULL);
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
INSERT INTO "mention" VALUES(1,1,739677,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(2,1,739678,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(3,1,739679,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(4,2,739680,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(5,2,739681,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(6,2,739682,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(7,2,739677,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(8,2,739678,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(9,2,739679,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(10,2,739680,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(11,2,739681,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(12,2,739682,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(13,1,739684,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(14,1,739685,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(15,1,739686,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(16,1,739687,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(17,1,739688,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(18,1,739689,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(19,1,739684,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(20,1,739685,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(21,1,739686,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(22,2,739687,2,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(23,2,739688,1,1,'text','positive','rules','positive','rules');
INSERT INTO "mention" VALUES(24,2,739689,2,1,'text','positive','rules','positive','rules');
CREATE TABLE message (
	id INTEGER NOT NULL,
	destination_id INTEGER NOT NULL,
	kind VARCHAR NOT NULL,
	"key" VARCHAR NOT NULL,
	project_id INTEGER,
	state VARCHAR NOT NULL,
	queued_at DATETIME NOT NULL,
	due_at DATETIME NOT NULL,
	tries INTEGER NOT NULL,
	owner VARCHAR,
	tried_at DATETIME,
	error VARCHAR,
	PRIMARY KEY (id),
	FOREIGN KEY(destination_id) REFERENCES destination (id) ON DELETE CASCADE,
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE,
	UNIQUE (destination_id, kind, "key")
);
CREATE TABLE overlap (
	run_id INTEGER NOT NULL,
	upload_id INTEGER NOT NULL,
	PRIMARY KEY (run_id, upload_id),
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE,
	FOREIGN KEY(upload_id) REFERENCES upload (id) ON DELETE CASCADE
);
CREATE TABLE pendingmention (
	run_id INTEGER NOT NULL,
	brand_id INTEGER NOT NULL,
	rank INTEGER NOT NULL,
	named_source VARCHAR NOT NULL,
	recommendation VARCHAR,
	recommendation_source VARCHAR,
	sentiment VARCHAR,
	sentiment_source VARCHAR,
	PRIMARY KEY (run_id, brand_id),
	FOREIGN KEY(run_id) REFERENCES pendingrun (run_id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
CREATE TABLE pendingrun (
	run_id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	abstained BOOLEAN,
	abstained_source VARCHAR,
	PRIMARY KEY (run_id),
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE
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
	rescore_after INTEGER, stale_citations BOOLEAN, scored_brands JSON,
	UNIQUE (name)
);
INSERT INTO "project" VALUES(1,'default','UTC',0.95,0.7,0.2,0.1,0.9,4,NULL,NULL,NULL);
INSERT INTO "project" VALUES(2,'trial','UTC',0.95,0.7,0.2,0.1,0.9,4,NULL,NULL,NULL);
CREATE TABLE prompt (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	"key" VARCHAR NOT NULL,
	text VARCHAR NOT NULL,
	topic VARCHAR, stage VARCHAR, active BOOLEAN DEFAULT 1 NOT NULL, listed BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE,
	UNIQUE (project_id, "key")
);
INSERT INTO "prompt" VALUES(1,1,'e6322d9446f414bdd4cd04d5bda690b5','Best invoicing tool?','Invoicing',NULL,1,0);
INSERT INTO "prompt" VALUES(2,2,'236264793321e3009993c642fad6e3ce','Best tool?',NULL,NULL,1,1);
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
INSERT INTO "run" VALUES(1,1,'0-0',1,739677,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(2,1,'0-1',2,739678,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(3,1,'0-2',1,739679,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(4,1,'0-3',2,739680,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(5,1,'0-4',1,739681,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(6,1,'0-5',2,739682,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(7,1,'0-6',1,739677,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(8,1,'0-7',2,739678,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(9,1,'0-8',1,739679,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(10,1,'0-9',2,739680,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(11,1,'0-10',1,739681,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(12,1,'0-11',2,739682,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(13,1,'1-0',1,739684,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(14,1,'1-1',2,739685,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(15,1,'1-2',1,739686,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(16,1,'1-3',2,739687,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(17,1,'1-4',1,739688,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(18,1,'1-5',2,739689,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(19,1,'1-6',1,739684,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(20,1,'1-7',2,739685,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(21,1,'1-8',1,739686,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(22,1,'1-9',2,739687,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(23,1,'1-10',1,739688,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(24,1,'1-11',2,739689,NULL,'ok',NULL,NULL,NULL,NULL,NULL,1,1,0,0,'rules',1,0);
INSERT INTO "run" VALUES(25,1,'failed',1,739677,NULL,'failed',NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,NULL,1,0);
INSERT INTO "run" VALUES(26,2,'0c5158e587e0b2ddbe9e6a3630ce5f1c',3,739976,'2026-12-26 09:57:05.836094','ok','simulated','fixed','c60a69bfe67e1415',0,0.0,1,1,1,0,'rules',NULL,0);
INSERT INTO "run" VALUES(27,2,'baab0d482940a66e7e0435a67dde729a',3,739976,'2026-12-26 09:57:05.836094','ok','simulated','fixed','c60a69bfe67e1415',0,0.0,1,1,1,0,'rules',NULL,0);
CREATE TABLE savedplan (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	created_at DATETIME NOT NULL,
	details JSON,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE
);
CREATE TABLE storedposition (
	project_id INTEGER NOT NULL,
	stamp VARCHAR NOT NULL,
	figures VARCHAR NOT NULL,
	PRIMARY KEY (project_id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE
);
INSERT INTO "storedposition" VALUES(1,'0.1.0 4','{"brand":"Norvik","last_day":"2026-03-14","recent":{"first":"2026-02-15","last":"2026-03-14"},"rate":{"value":0.5,"low":0.2842619523944052,"high":0.7157380476055948,"n":24},"periods":{"before":{"first":"2026-03-02","last":"2026-03-07"},"after":{"first":"2026-03-09","last":"2026-03-14"}},"change":{"verdict":"up","before":{"value":0.25,"low":0.07068632419248505,"high":0.5936245670478,"n":12},"after":{"value":0.75,"low":0.4063754329522,"high":0.9293136758075149,"n":12},"difference":0.5,"low":0.12864352466895423,"high":0.8713564753310458,"p_value":0.013343655022569574,"watch":false,"more_runs":[0,0],"withheld":false,"cells":2,"assumed":false},"rival":{"name":"Zento","named":{"value":0.5,"low":0.2842619523944052,"high":0.7157380476055948,"n":24},"standing":"too_close"},"trend":[{"period":{"first":"2026-03-02","last":"2026-03-02"},"rate":{"value":0.5,"low":0.09038540370843717,"high":0.9096145962915628,"n":2},"measured":0.5,"cells":1,"adjusted":false,"segment":0,"new_cells":false,"snapshot":true,"unfinished":false},{"period":{"first":"2026-03-03","last":"2026-03-03"},"rate":{"value":0.5,"low":0.09038540370843717,"high":0.9096145962915628,"n":2},"measured":0.5,"cells":1,"adjusted":false,"segment":1,"new_cells":true,"snapshot":true,"unfinished":false},{"period":{"first":"2026-03-04","last":"2026-03-04"},"rate":{"value":0.5,"low":0.09038540370843717,"high":0.9096145962915628,"n":2},"measured":0.5,"cells":1,"adjusted":false,"segment":2,"new_cells":true,"snapshot":true,"unfinished":false},{"period":{"first":"2026-03-05","last":"2026-03-05"},"rate":{"value":0.0,"low":0.0,"high":0.6711364699804,"n":2},"measured":0.0,"cells":1,"adjusted":false,"segment":3,"new_cells":true,"snapshot":true,"unfinished":false},{"period":{"first":"2026-03-06","last":"2026-03-06"},"rate":{"value":0.0,"low":0.0,"high":0.6711364699804,"n":2},"measured":0.0,"cells":1,"adjusted":false,"segment":4,"new_cells":true,"snapshot":true,"unfinished":false},{"period":{"first":"2026-03-07","last":"2026-03-07"},"rate":{"value":0.0,"low":0.0,"high":0.6711364699804,"n":2},"measured":0.0,"cells":1,"adjusted":false,"segment":5,"new_cells":true,"snapshot":true,"unfinished":false},{"period":{"first":"2026-03-09","last":"2026-03-09"},"rate":{"value":1.0,"low":0.3288635300196002,"high":1.0,"n":2},"measured":1.0,"cells":1,"adjusted":false,"segment":6,"new_cells":true,"snapshot":true,"unfinished":false},{"period":{"first":"2026-03-10","last":"2026-03-10"},"rate":{"value":1.0,"low":0.3288635300196002,"high":1.0,"n":2},"measured":1.0,"cells":1,"adjusted":false,"segment":7,"new_cells":true,"snapshot":true,"unfinished":false},{"period":{"first":"2026-03-11","last":"2026-03-11"},"rate":{"value":1.0,"low":0.3288635300196002,"high":1.0,"n":2},"measured":1.0,"cells":1,"adjusted":false,"segment":8,"new_cells":true,"snapshot":true,"unfinished":false},{"period":{"first":"2026-03-12","last":"2026-03-12"},"rate":{"value":0.5,"low":0.09038540370843717,"high":0.9096145962915628,"n":2},"measured":0.5,"cells":1,"adjusted":false,"segment":9,"new_cells":true,"snapshot":true,"unfinished":false},{"period":{"first":"2026-03-13","last":"2026-03-13"},"rate":{"value":0.5,"low":0.09038540370843717,"high":0.9096145962915628,"n":2},"measured":0.5,"cells":1,"adjusted":false,"segment":10,"new_cells":true,"snapshot":true,"unfinished":false},{"period":{"first":"2026-03-14","last":"2026-03-14"},"rate":{"value":0.5,"low":0.09038540370843717,"high":0.9096145962915628,"n":2},"measured":0.5,"cells":1,"adjusted":false,"segment":11,"new_cells":true,"snapshot":true,"unfinished":false}],"simulated":false}');
INSERT INTO "storedposition" VALUES(2,'0.1.0 2','{"brand":null,"last_day":"2026-12-26","recent":null,"rate":null,"periods":null,"change":null,"rival":null,"trend":[],"simulated":true}');
CREATE TABLE study (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	project_id INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	token VARCHAR NOT NULL,
	state VARCHAR NOT NULL,
	created_at DATETIME NOT NULL,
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
	reserved BIGINT NOT NULL, undecided BOOLEAN DEFAULT 0 NOT NULL, renews_at DATETIME, spent_before BIGINT DEFAULT '0' NOT NULL, collected_before INTEGER DEFAULT '0' NOT NULL,
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE,
	UNIQUE (project_id, name)
);
INSERT INTO "study" VALUES(1,2,'done','480a738dc72bd1da','active','2026-12-26 09:57:05.345796','["US"]',2,1,'fixed',NULL,NULL,1,NULL,1000000000,0,0,0,0,NULL,0,0);
INSERT INTO "study" VALUES(2,2,'paused','2f3737a5f1c67357','paused','2026-12-26 09:57:10.553483','["US"]',3,1,'fixed',NULL,NULL,1,NULL,1000000000,0,0,0,0,NULL,0,0);
CREATE TABLE studyprompt (
	study_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	prompt_id INTEGER NOT NULL,
	selected BOOLEAN NOT NULL,
	PRIMARY KEY (study_id, number),
	FOREIGN KEY(study_id) REFERENCES study (id) ON DELETE CASCADE,
	FOREIGN KEY(prompt_id) REFERENCES prompt (id) ON DELETE CASCADE
);
INSERT INTO "studyprompt" VALUES(1,0,2,1);
INSERT INTO "studyprompt" VALUES(2,0,2,1);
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
INSERT INTO "task" VALUES(1,1,'480a738dc72bd1da:e1:w1:p0:US:r0',1,0,'US',0,'done','2026-12-26 09:57:05.537416','2026-12-26 09:57:05.836094',0,NULL,0,0,'0c5158e587e0b2ddbe9e6a3630ce5f1c',NULL);
INSERT INTO "task" VALUES(2,1,'480a738dc72bd1da:e1:w1:p0:US:r1',1,0,'US',1,'done','2026-12-26 09:57:05.537416','2026-12-26 09:57:05.836094',0,NULL,0,0,'baab0d482940a66e7e0435a67dde729a',NULL);
INSERT INTO "task" VALUES(3,2,'2f3737a5f1c67357:e2:w1:p0:US:r0',1,0,'US',0,'planned','2026-12-26 09:57:10.595006',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(4,2,'2f3737a5f1c67357:e2:w1:p0:US:r1',1,0,'US',1,'planned','2026-12-26 09:57:10.595006',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(5,2,'2f3737a5f1c67357:e2:w1:p0:US:r2',1,0,'US',2,'planned','2026-12-26 09:57:10.595006',NULL,0,NULL,0,0,NULL,NULL);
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
CREATE TABLE trackingchange (
	project_id INTEGER NOT NULL,
	day INTEGER NOT NULL,
	kind VARCHAR NOT NULL,
	subject VARCHAR NOT NULL,
	added BOOLEAN NOT NULL,
	PRIMARY KEY (project_id, day, kind, subject),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE
);
CREATE TABLE upload (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	project_id INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	created_at DATETIME NOT NULL, unfinished VARCHAR,
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE
);
INSERT INTO "upload" VALUES(1,1,'invented.csv','2026-12-26 09:56:46.771374',NULL);
CREATE TABLE viewer (
	project_id INTEGER NOT NULL,
	email VARCHAR NOT NULL,
	invited_at DATETIME NOT NULL,
	PRIMARY KEY (project_id, email),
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
CREATE INDEX ix_studyprompt_prompt_id ON studyprompt (prompt_id);
CREATE INDEX alert_by_project ON alert (project_id, ended);
CREATE INDEX message_by_state ON message (destination_id, state);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('project',2);
INSERT INTO "sqlite_sequence" VALUES('study',2);
INSERT INTO "sqlite_sequence" VALUES('upload',1);
INSERT INTO "sqlite_sequence" VALUES('lane',2);
COMMIT;
