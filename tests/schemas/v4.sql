-- Schema version 4, with invented data.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('4');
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
INSERT INTO "answer" VALUES(26,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface": "simulated", "location": "US"}','[["https://toolverdict.example/best-picks", "Best picks", null, null], ["https://smallbizforum.example/best-picks", "Best picks", null, null], ["https://foundersdigest.example/best-picks", "Best picks", null, null], ["https://tarnwick.example/pricing", "Tarnwick pricing", null, null]]',NULL,'There is no single winner. Here is a shortlist, based on recent reviews:

- **Tarnwick**: Capable, but the price climbs quickly as you add people.
- **Brindlo**: Well regarded for its speed and its helpful guides.

If you tell me your budget and team size, I can narrow this down.',NULL);
INSERT INTO "answer" VALUES(27,NULL,NULL,NULL,NULL,NULL,NULL,'{"surface": "simulated", "location": "US"}','[["https://buyersnotebook.example/best-picks", "Best picks", null, null], ["https://quillmere.example/pricing", "Quillmere pricing", null, null]]',NULL,'There is no single winner. Here is a shortlist, based on recent reviews:

- **Quillmere**: The best all-rounder here. Reviewers praise how simple it is.
- **Tarnwick**: A solid pick when you want something that just works.

Start with a free trial and test it on a week of real work before you commit.',NULL);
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
	exclude JSON NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES project (id) ON DELETE CASCADE,
	UNIQUE (project_id, "key")
);
INSERT INTO "brand" VALUES(1,1,'norvik','Norvik',0,'[]','[]','[]');
INSERT INTO "brand" VALUES(2,1,'zento','Zento',1,'[]','[]','[]');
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
INSERT INTO "citation" VALUES(26,0,2,739976,3,'toolverdict.example','toolverdict.example/best-picks');
INSERT INTO "citation" VALUES(26,1,2,739976,3,'smallbizforum.example','smallbizforum.example/best-picks');
INSERT INTO "citation" VALUES(26,2,2,739976,3,'foundersdigest.example','foundersdigest.example/best-picks');
INSERT INTO "citation" VALUES(26,3,2,739976,3,'tarnwick.example','tarnwick.example/pricing');
INSERT INTO "citation" VALUES(27,0,2,739976,3,'buyersnotebook.example','buyersnotebook.example/best-picks');
INSERT INTO "citation" VALUES(27,1,2,739976,3,'quillmere.example','quillmere.example/pricing');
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
INSERT INTO "lane" VALUES(1,1,'simulated',0,NULL,0,0,0,0,NULL,NULL,NULL,0,NULL,0,NULL,NULL,NULL,'2026-12-26 09:17:06.107334');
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
INSERT INTO "project" VALUES(1,'default','UTC',0.95,0.7,0.2,0.1,0.9,5,NULL,NULL);
INSERT INTO "project" VALUES(2,'trial','UTC',0.95,0.7,0.2,0.1,0.9,4,NULL,NULL);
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
INSERT INTO "run" VALUES(26,2,'f8dcef9ef8899dec5140c28f5b73569b',3,739976,'2026-12-26 09:17:06.038923','ok','simulated','fixed','c60a69bfe67e1415',0,0.0,1,1,1,0,'rules',NULL,0);
INSERT INTO "run" VALUES(27,2,'364be3a4a9d74cdd0069fa36803dc28e',3,739976,'2026-12-26 09:17:06.038923','ok','simulated','fixed','c60a69bfe67e1415',0,0.0,1,1,1,0,'rules',NULL,0);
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
INSERT INTO "study" VALUES(1,2,'done','f751b7a4039e5c73','active','2026-12-26 09:17:05.980157','["US"]',2,1,'fixed',NULL,NULL,1,NULL,1000000000,0,0,0,0,NULL,0,0);
INSERT INTO "study" VALUES(2,2,'paused','2d8bd6bccaf9691d','paused','2026-12-26 09:17:06.202337','["US"]',3,1,'fixed',NULL,NULL,1,NULL,1000000000,0,0,0,0,NULL,0,0);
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
INSERT INTO "task" VALUES(1,1,'f751b7a4039e5c73:e1:w1:p0:US:r0',1,0,'US',0,'done','2026-12-26 09:17:06.005276','2026-12-26 09:17:06.038923',0,NULL,0,0,'f8dcef9ef8899dec5140c28f5b73569b',NULL);
INSERT INTO "task" VALUES(2,1,'f751b7a4039e5c73:e1:w1:p0:US:r1',1,0,'US',1,'done','2026-12-26 09:17:06.005276','2026-12-26 09:17:06.038923',0,NULL,0,0,'364be3a4a9d74cdd0069fa36803dc28e',NULL);
INSERT INTO "task" VALUES(3,2,'2d8bd6bccaf9691d:e2:w1:p0:US:r0',1,0,'US',0,'planned','2026-12-26 09:17:06.209151',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(4,2,'2d8bd6bccaf9691d:e2:w1:p0:US:r1',1,0,'US',1,'planned','2026-12-26 09:17:06.209151',NULL,0,NULL,0,0,NULL,NULL);
INSERT INTO "task" VALUES(5,2,'2d8bd6bccaf9691d:e2:w1:p0:US:r2',1,0,'US',2,'planned','2026-12-26 09:17:06.209151',NULL,0,NULL,0,0,NULL,NULL);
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
INSERT INTO "upload" VALUES(1,1,'invented.csv','2026-12-26 09:17:03.252602',NULL);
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('project',2);
INSERT INTO "sqlite_sequence" VALUES('study',2);
INSERT INTO "sqlite_sequence" VALUES('upload',1);
INSERT INTO "sqlite_sequence" VALUES('lane',2);
COMMIT;
