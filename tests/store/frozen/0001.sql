BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num TEXT PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE api_callers (
	id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	course_id INTEGER, 
	full_rights BOOLEAN NOT NULL, 
	CONSTRAINT pk_api_callers PRIMARY KEY (id), 
	CONSTRAINT fk_api_callers_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT fk_api_callers_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE CASCADE
);
INSERT INTO "api_callers" VALUES(1,1,'Confidential script',NULL,0);
INSERT INTO "api_callers" VALUES(2,1,'Other',3,0);
INSERT INTO "api_callers" VALUES(3,6,'Other',NULL,0);
CREATE TABLE api_replies (
	caller_id INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	sealed BLOB NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_api_replies PRIMARY KEY (caller_id, "key"), 
	CONSTRAINT fk_api_replies_caller_id FOREIGN KEY(caller_id) REFERENCES api_callers (id) ON DELETE CASCADE
);
CREATE TABLE api_students (
	caller_id INTEGER NOT NULL, 
	outside_id VARCHAR NOT NULL, 
	person_id INTEGER NOT NULL, 
	CONSTRAINT pk_api_students PRIMARY KEY (caller_id, outside_id), 
	CONSTRAINT fk_api_students_caller_id FOREIGN KEY(caller_id) REFERENCES api_callers (id) ON DELETE CASCADE, 
	CONSTRAINT uq_api_students_person_id UNIQUE (person_id), 
	CONSTRAINT fk_api_students_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "api_students" VALUES(1,'ada',9);
CREATE TABLE api_tokens (
	id INTEGER NOT NULL, 
	caller_id INTEGER NOT NULL, 
	digest VARCHAR NOT NULL, 
	read_only BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	last_used_on DATE, 
	CONSTRAINT pk_api_tokens PRIMARY KEY (id), 
	CONSTRAINT fk_api_tokens_caller_id FOREIGN KEY(caller_id) REFERENCES api_callers (id) ON DELETE CASCADE, 
	CONSTRAINT uq_api_tokens_digest UNIQUE (digest)
);
INSERT INTO "api_tokens" VALUES(1,1,'c30ffe7a697e67c4b4086bb0a370bd659c2d1e618f718b4b6a7c3baa64a6b34e',0,'2027-01-02 11:02:53.082726',NULL);
INSERT INTO "api_tokens" VALUES(2,2,'aad0afc0623eca0b79cf25f3bb10a1c0b12c425a4a19f3a93d405a6f9ec023b1',0,'2027-01-02 11:02:53.086669',NULL);
INSERT INTO "api_tokens" VALUES(3,3,'3c7b8d81c37e034e4575c0acd0022eac90d10dbe68dee8b8c12b7241a746e9bb',0,'2027-01-02 11:02:53.088122',NULL);
CREATE TABLE assignments (
	id INTEGER NOT NULL, 
	course_id INTEGER NOT NULL, 
	title VARCHAR NOT NULL, 
	draft BOOLEAN NOT NULL, 
	opens_at DATETIME, 
	due_at DATETIME, 
	tries INTEGER NOT NULL, 
	solutions VARCHAR NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_assignments PRIMARY KEY (id), 
	CONSTRAINT fk_assignments_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE CASCADE
);
INSERT INTO "assignments" VALUES(1,1,'Confidential homework',0,NULL,NULL,2,'after-last-try','2027-01-02 11:02:53.045328');
CREATE TABLE attempts (
	id INTEGER NOT NULL, 
	task_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	typed TEXT NOT NULL, 
	lang VARCHAR NOT NULL, 
	hints INTEGER NOT NULL, 
	score DOUBLE NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_attempts PRIMARY KEY (id), 
	CONSTRAINT uq_attempts_task_id_number UNIQUE (task_id, number), 
	CONSTRAINT fk_attempts_task_id FOREIGN KEY(task_id) REFERENCES tasks (id) ON DELETE CASCADE
);
INSERT INTO "attempts" VALUES(1,1,1,'{"result":[1006,-10,8,6]}','en',0,0.75,'2027-01-02 11:02:53.098268');
INSERT INTO "attempts" VALUES(2,3,1,'{"per_filter":75,"result":900}','en',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.163421');
INSERT INTO "attempts" VALUES(3,15,1,'{"sum":"−4","result":"0","meaning":"a"}','pl',0,0.4,'2027-01-02 11:02:53.286540');
INSERT INTO "attempts" VALUES(4,15,2,'{"sum":"4","result":"4","meaning":"c"}','pl',0,1.0,'2027-01-02 11:02:53.287157');
INSERT INTO "attempts" VALUES(5,16,1,'{"sum":"11","result":"11"}','pl',0,0.25,'2027-01-02 11:02:53.288825');
INSERT INTO "attempts" VALUES(6,16,2,'{"sum":"6","result":"6"}','pl',0,1.0,'2027-01-02 11:02:53.289363');
INSERT INTO "attempts" VALUES(7,17,1,'{"sum":"4","result":"4"}','pl',0,0.25,'2027-01-02 11:02:53.291406');
INSERT INTO "attempts" VALUES(8,17,2,'{"sum":"20","result":"20"}','pl',0,1.0,'2027-01-02 11:02:53.291963');
INSERT INTO "attempts" VALUES(9,18,1,'{"result":"(−2; 0; 0; 7; 12)"}','pl',0,0.0,'2027-01-02 11:02:53.293699');
INSERT INTO "attempts" VALUES(10,18,2,'{"result":"(4; 6; 12; 10; 3)"}','pl',0,1.0,'2027-01-02 11:02:53.294358');
INSERT INTO "attempts" VALUES(11,19,1,'{"result":"(−3,5; −1,5; −5; −9)"}','pl',0,0.0,'2027-01-02 11:02:53.296221');
INSERT INTO "attempts" VALUES(12,19,2,'{"result":"(−8,5; −4,5; −1; −5)"}','pl',0,1.0,'2027-01-02 11:02:53.296968');
INSERT INTO "attempts" VALUES(13,20,1,'{"result":"(5; 0; −5; 1)"}','pl',0,0.25,'2027-01-02 11:02:53.298800');
INSERT INTO "attempts" VALUES(14,20,2,'{"result":"(−5; 0; 5; −1)"}','pl',0,1.0,'2027-01-02 11:02:53.299439');
INSERT INTO "attempts" VALUES(15,21,1,'{"result":"(6; 6; 7; 5)"}','pl',0,0.25,'2027-01-02 11:02:53.302761');
INSERT INTO "attempts" VALUES(16,21,2,'{"result":"(6; 4; 6; 3)"}','pl',0,1.0,'2027-01-02 11:02:53.303385');
INSERT INTO "attempts" VALUES(17,22,1,'{"result":"((6,25; 6,75; 6,5); (5,25; 5,5; 4))"}','pl',0,0.0,'2027-01-02 11:02:53.305336');
INSERT INTO "attempts" VALUES(18,22,2,'{"result":"((7; 9; 8); (7; 9; 8))"}','pl',0,1.0,'2027-01-02 11:02:53.305938');
INSERT INTO "attempts" VALUES(19,23,1,'{"result":"((−52/9; −10/3); (6; −14/3))"}','pl',0,0.0,'2027-01-02 11:02:53.307765');
INSERT INTO "attempts" VALUES(20,23,2,'{"result":"((18; 15); (19; 19))"}','pl',0,1.0,'2027-01-02 11:02:53.308402');
INSERT INTO "attempts" VALUES(21,24,1,'{"result":"((9; 10; 10); (1; 9; 3); (7; 6; 13))"}','pl',0,1.11111111111111104943e-01,'2027-01-02 11:02:53.311577');
INSERT INTO "attempts" VALUES(22,24,2,'{"result":"((12; 8; 8); (8; 12; 6); (2; 6; 8))"}','pl',0,1.0,'2027-01-02 11:02:53.312259');
INSERT INTO "attempts" VALUES(23,25,1,'{"result":"((0; 5); (2; 0))"}','pl',0,0.0,'2027-01-02 11:02:53.314674');
INSERT INTO "attempts" VALUES(24,25,2,'{"result":"((3; 10); (0; 2))"}','pl',0,1.0,'2027-01-02 11:02:53.315293');
INSERT INTO "attempts" VALUES(25,26,1,'{"result":"((0; 15); (0; 10))"}','pl',0,0.0,'2027-01-02 11:02:53.317276');
INSERT INTO "attempts" VALUES(26,26,2,'{"result":"((15; 0); (2; 8))"}','pl',0,1.0,'2027-01-02 11:02:53.317861');
INSERT INTO "attempts" VALUES(27,27,1,'{"result":"3 × 18 × 18"}','pl',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.319317');
INSERT INTO "attempts" VALUES(28,27,2,'{"result":"12 × 18 × 18"}','pl',0,1.0,'2027-01-02 11:02:53.319897');
INSERT INTO "attempts" VALUES(29,28,1,'{"result":"16 × 15 × 15"}','pl',0,3.33333333333333314829e-01,'2027-01-02 11:02:53.321306');
INSERT INTO "attempts" VALUES(30,28,2,'{"result":"16 × 16 × 16"}','pl',0,1.0,'2027-01-02 11:02:53.322027');
INSERT INTO "attempts" VALUES(31,29,1,'{"result":"10 × 28 × 15"}','pl',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.323517');
INSERT INTO "attempts" VALUES(32,29,2,'{"result":"10 × 28 × 16"}','pl',0,1.0,'2027-01-02 11:02:53.324074');
INSERT INTO "attempts" VALUES(33,30,1,'{"per_filter":"27","result":"1728"}','pl',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.325395');
INSERT INTO "attempts" VALUES(34,30,2,'{"per_filter":"28","result":"1792"}','pl',0,1.0,'2027-01-02 11:02:53.325923');
INSERT INTO "attempts" VALUES(35,31,1,'{"per_filter":"201","result":"3216"}','pl',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.327219');
INSERT INTO "attempts" VALUES(36,31,2,'{"per_filter":"200","result":"3200"}','pl',0,1.0,'2027-01-02 11:02:53.327746');
INSERT INTO "attempts" VALUES(37,32,1,'{"per_filter":"288","result":"2304"}','pl',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.329165');
INSERT INTO "attempts" VALUES(38,32,2,'{"per_filter":"289","result":"2312"}','pl',0,1.0,'2027-01-02 11:02:53.329761');
INSERT INTO "attempts" VALUES(39,33,1,'{"result":"a"}','pl',0,0.0,'2027-01-02 11:02:53.331172');
INSERT INTO "attempts" VALUES(40,33,2,'{"result":"c"}','pl',0,1.0,'2027-01-02 11:02:53.331679');
INSERT INTO "attempts" VALUES(41,34,1,'{"result":"a"}','pl',0,0.0,'2027-01-02 11:02:53.332712');
INSERT INTO "attempts" VALUES(42,34,2,'{"result":"c"}','pl',0,1.0,'2027-01-02 11:02:53.333211');
INSERT INTO "attempts" VALUES(43,35,1,'{"result":"a"}','pl',0,0.0,'2027-01-02 11:02:53.334205');
INSERT INTO "attempts" VALUES(44,35,2,'{"result":"d"}','pl',0,1.0,'2027-01-02 11:02:53.334690');
INSERT INTO "attempts" VALUES(45,36,1,'{"result":"a"}','pl',0,0.0,'2027-01-02 11:02:53.338160');
INSERT INTO "attempts" VALUES(46,36,2,'{"result":"d"}','pl',0,1.0,'2027-01-02 11:02:53.338688');
INSERT INTO "attempts" VALUES(47,37,1,'{"result":"a","direction":"b"}','pl',0,0.5,'2027-01-02 11:02:53.340585');
INSERT INTO "attempts" VALUES(48,37,2,'{"result":"b","direction":"b"}','pl',0,1.0,'2027-01-02 11:02:53.341098');
INSERT INTO "attempts" VALUES(49,38,1,'{"weight_sum":"1","background":"200","result":"48"}','pl',0,1.0,'2027-01-02 11:02:53.343900');
INSERT INTO "attempts" VALUES(50,39,1,'{"positions":"361","parameters":"608","result":"2888"}','pl',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.345987');
INSERT INTO "attempts" VALUES(51,39,2,'{"positions":"400","parameters":"608","result":"3200"}','pl',0,1.0,'2027-01-02 11:02:53.346589');
INSERT INTO "attempts" VALUES(52,40,1,'{"positions":"25","parameters":"280","result":"7000"}','pl',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.347988');
INSERT INTO "attempts" VALUES(53,40,2,'{"positions":"36","parameters":"280","result":"10 080"}','pl',0,1.0,'2027-01-02 11:02:53.348592');
INSERT INTO "attempts" VALUES(54,41,1,'{"positions":"1","parameters":"304","result":"436"}','pl',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.349972');
INSERT INTO "attempts" VALUES(55,41,2,'{"positions":"4","parameters":"304","result":"1744"}','pl',0,1.0,'2027-01-02 11:02:53.350633');
INSERT INTO "attempts" VALUES(56,42,1,'{"result":"(0; 0; −1; −3; 1; 2; 1)"}','pl',0,1.42857142857142849212e-01,'2027-01-02 11:02:53.354473');
INSERT INTO "attempts" VALUES(57,42,2,'{"result":"(−1; −3; 1; 2; 1; 0; 0)"}','pl',0,1.0,'2027-01-02 11:02:53.355176');
INSERT INTO "attempts" VALUES(58,43,1,'{"result":"(9; 6; 7; 0)","relation":"a"}','pl',0,0.25,'2027-01-02 11:02:53.358507');
INSERT INTO "attempts" VALUES(59,43,2,'{"result":"(5; 9; 6; 7)","relation":"c"}','pl',0,1.0,'2027-01-02 11:02:53.359149');
INSERT INTO "attempts" VALUES(60,44,1,'{"result":"(2; −1; −3; −3; 0)","relation":"a"}','pl',0,0.4,'2027-01-02 11:02:53.361319');
INSERT INTO "attempts" VALUES(61,44,2,'{"result":"(0; 2; −1; −3; −3)","relation":"a"}','pl',0,1.0,'2027-01-02 11:02:53.361983');
INSERT INTO "attempts" VALUES(62,45,1,'{"shape_1":"3 × 10 × 10","params_1":"168","shape_3":"3 × 5 × 5","features_4":"75","params_5":"380","result":"548"}','pl',0,9.44444444444444419772e-01,'2027-01-02 11:02:53.366187');
INSERT INTO "attempts" VALUES(63,45,2,'{"shape_1":"6 × 10 × 10","params_1":"168","shape_3":"6 × 5 × 5","features_4":"150","params_5":"755","result":"923"}','pl',0,1.0,'2027-01-02 11:02:53.366913');
INSERT INTO "attempts" VALUES(64,46,1,'{"shape_1":"3 × 28 × 28","params_1":"304","shape_3":"3 × 14 × 14","shape_4":"3 × 12 × 12","params_4":"560","shape_6":"3 × 6 × 6","features_7":"108","params_8":"436","result":"1300"}','pl',0,9.25925925925925930037e-01,'2027-01-02 11:02:53.370823');
INSERT INTO "attempts" VALUES(65,46,2,'{"shape_1":"4 × 28 × 28","params_1":"304","shape_3":"4 × 14 × 14","shape_4":"20 × 12 × 12","params_4":"740","shape_6":"20 × 6 × 6","features_7":"720","params_8":"2884","result":"3928"}','pl',0,1.0,'2027-01-02 11:02:53.371634');
INSERT INTO "attempts" VALUES(66,47,1,'{"shape_1":"10 × 13 × 13","params_1":"760","shape_3":"10 × 6 × 6","shape_4":"12 × 4 × 4","params_4":"1092","features_6":"192","params_7":"965","result":"2817"}','pl',0,9.16666666666666629659e-01,'2027-01-02 11:02:53.375652');
INSERT INTO "attempts" VALUES(67,47,2,'{"shape_1":"10 × 14 × 14","params_1":"760","shape_3":"10 × 7 × 7","shape_4":"12 × 5 × 5","params_4":"1092","features_6":"300","params_7":"1505","result":"3357"}','pl',0,1.0,'2027-01-02 11:02:53.376486');
INSERT INTO "attempts" VALUES(68,48,1,'{"result":"((1; 0; 0); (1; 1; 0); (1; 0; 1))"}','pl',0,0.0,'2027-01-02 11:02:53.378793');
INSERT INTO "attempts" VALUES(69,48,2,'{"result":"((1; −1; 0); (1; 0; 0); (1; −1; 1))"}','pl',0,1.0,'2027-01-02 11:02:53.379520');
INSERT INTO "attempts" VALUES(70,49,1,'{"result":"((1; 1; 1); (0; 0; 0); (0; 0; 0))"}','pl',0,0.0,'2027-01-02 11:02:53.383341');
INSERT INTO "attempts" VALUES(71,49,2,'{"result":"((0; 1; 0); (−2; 0; 0); (−2; 0; 1))"}','pl',0,1.0,'2027-01-02 11:02:53.384082');
INSERT INTO "attempts" VALUES(72,50,1,'{"result":"((−1; 1; 0); (0; 0; 0); (1; 1; 1))","bias":"0"}','pl',0,0.0,'2027-01-02 11:02:53.385757');
INSERT INTO "attempts" VALUES(73,50,2,'{"result":"((−1; 1; 0); (0; 0; 0); (1; 1; 1))","bias":"−2"}','pl',0,1.0,'2027-01-02 11:02:53.386502');
INSERT INTO "attempts" VALUES(74,51,1,'{"filters":"2","result":"4"}','pl',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.389265');
INSERT INTO "attempts" VALUES(75,51,2,'{"filters":"6","result":"4"}','pl',0,1.0,'2027-01-02 11:02:53.389825');
INSERT INTO "attempts" VALUES(76,52,1,'{"filters":"3","stride":"2","result":"5"}','pl',0,0.8,'2027-01-02 11:02:53.391643');
INSERT INTO "attempts" VALUES(77,52,2,'{"filters":"40","stride":"2","result":"5"}','pl',0,1.0,'2027-01-02 11:02:53.392263');
INSERT INTO "attempts" VALUES(78,53,1,'{"filters":"3","result":"7","stride":"3"}','pl',0,0.8,'2027-01-02 11:02:53.394127');
INSERT INTO "attempts" VALUES(79,53,2,'{"filters":"30","result":"7","stride":"3"}','pl',0,1.0,'2027-01-02 11:02:53.394708');
INSERT INTO "attempts" VALUES(80,54,1,'{"result":"3"}','pl',0,0.0,'2027-01-02 11:02:53.396825');
INSERT INTO "attempts" VALUES(81,54,2,'{"result":"9"}','pl',0,1.0,'2027-01-02 11:02:53.397335');
INSERT INTO "attempts" VALUES(82,55,1,'{"result":"3"}','pl',0,0.0,'2027-01-02 11:02:53.399067');
INSERT INTO "attempts" VALUES(83,55,2,'{"result":"41"}','pl',0,1.0,'2027-01-02 11:02:53.399570');
INSERT INTO "attempts" VALUES(84,56,1,'{"result":"7"}','pl',0,0.0,'2027-01-02 11:02:53.401279');
INSERT INTO "attempts" VALUES(85,56,2,'{"result":"27"}','pl',0,1.0,'2027-01-02 11:02:53.401763');
INSERT INTO "attempts" VALUES(86,57,1,'{"result":"12 × 7 × 7 × 4","output":"2 × 14 × 34 × 12"}','pl',0,0.375,'2027-01-02 11:02:53.403659');
INSERT INTO "attempts" VALUES(87,57,2,'{"result":"12 × 4 × 7 × 7","output":"2 × 12 × 14 × 34"}','pl',0,1.0,'2027-01-02 11:02:53.404296');
INSERT INTO "attempts" VALUES(88,58,1,'{"input":"25 × 365 × 1","result":"32 × 7 × 1","output":"25 × 359 × 32"}','pl',0,5.55555555555555580227e-01,'2027-01-02 11:02:53.405712');
INSERT INTO "attempts" VALUES(89,58,2,'{"input":"25 × 1 × 365","result":"32 × 1 × 7","output":"25 × 32 × 359"}','pl',0,1.0,'2027-01-02 11:02:53.406361');
INSERT INTO "attempts" VALUES(90,59,1,'{"input":"10 × 40 × 28 × 12","result":"48 × 7 × 7 × 1","output":"10 × 34 × 22 × 48"}','pl',0,5.8333333333333337034e-01,'2027-01-02 11:02:53.407828');
INSERT INTO "attempts" VALUES(91,59,2,'{"input":"10 × 12 × 40 × 28","result":"48 × 1 × 7 × 7","output":"10 × 48 × 34 × 22"}','pl',0,1.0,'2027-01-02 11:02:53.408481');
INSERT INTO "attempts" VALUES(92,60,1,'{"failing":"5","changed":"5","setting":"f","result":"10"}','pl',0,5.7142857142857139685e-01,'2027-01-02 11:02:53.411974');
INSERT INTO "attempts" VALUES(93,60,2,'{"failing":"5","changed":"5","setting":"f","result":"160"}','pl',0,1.0,'2027-01-02 11:02:53.412691');
INSERT INTO "attempts" VALUES(94,61,1,'{"failing":"7","changed":"7","setting":"f","result":"216"}','pl',0,2.85714285714285698425e-01,'2027-01-02 11:02:53.416485');
INSERT INTO "attempts" VALUES(95,61,2,'{"failing":"7","changed":"7","setting":"g","result":"216"}','pl',0,1.0,'2027-01-02 11:02:53.417213');
INSERT INTO "attempts" VALUES(96,62,1,'{"failing":"7","changed":"7","setting":"h","result":"3"}','pl',0,5.7142857142857139685e-01,'2027-01-02 11:02:53.420293');
INSERT INTO "attempts" VALUES(97,62,2,'{"failing":"7","changed":"7","setting":"h","result":"1"}','pl',0,1.0,'2027-01-02 11:02:53.420996');
INSERT INTO "attempts" VALUES(98,63,1,'{"blur":"(2; 8/3; 2)","result":"(−2; −5/3; −2)"}','pl',0,0.5,'2027-01-02 11:02:53.425156');
INSERT INTO "attempts" VALUES(99,63,2,'{"blur":"(0,3; 0,4; 0,3)","result":"(−0,3; 0,6; −0,3)"}','pl',0,1.0,'2027-01-02 11:02:53.426087');
INSERT INTO "attempts" VALUES(100,64,1,'{"result":"(6; 8; −1; −1)"}','pl',0,0.0,'2027-01-02 11:02:53.428151');
INSERT INTO "attempts" VALUES(101,64,2,'{"result":"(−3; 5; 8; 2)"}','pl',0,1.0,'2027-01-02 11:02:53.428766');
INSERT INTO "attempts" VALUES(102,65,1,'{"result":"(−3; −3; 3; 3)","symmetry":"b","output":"15"}','pl',0,0.5,'2027-01-02 11:02:53.430098');
INSERT INTO "attempts" VALUES(103,65,2,'{"result":"(3; 3; −3; −3)","symmetry":"b","output":"−15"}','pl',0,1.0,'2027-01-02 11:02:53.430766');
INSERT INTO "attempts" VALUES(104,66,1,'{"result":"((3; −3; 1; 0; 0); (0; 3; −3; 1; 0); (0; 0; 3; −3; 1))","output":"(4; 16; −7)"}','pl',0,0.7,'2027-01-02 11:02:53.434340');
INSERT INTO "attempts" VALUES(105,66,2,'{"result":"((1; −3; 3; 0; 0); (0; 1; −3; 3; 0); (0; 0; 1; −3; 3))","output":"(−6; 14; −5)"}','pl',0,1.0,'2027-01-02 11:02:53.435197');
INSERT INTO "attempts" VALUES(106,67,1,'{"result":"((−1; −1; 4; 0; 0; 0; 0); (0; 0; −1; −1; 4; 0; 0); (0; 0; 0; 0; −1; −1; 4))","output":"(−4; 12; 3)"}','pl',0,7.85714285714285698425e-01,'2027-01-02 11:02:53.437094');
INSERT INTO "attempts" VALUES(107,67,2,'{"result":"((4; −1; −1; 0; 0; 0; 0); (0; 0; 4; −1; −1; 0; 0); (0; 0; 0; 0; 4; −1; −1))","output":"(1; −8; 13)"}','pl',0,1.0,'2027-01-02 11:02:53.437923');
INSERT INTO "attempts" VALUES(108,68,1,'{"result":"((−1; −2; 0; −3; 1; 0; 0; 0; 0); (0; −1; −2; 0; −3; 1; 0; 0; 0); (0; 0; 0; −1; −2; 0; −3; 1; 0); (0; 0; 0; 0; −1; −2; 0; −3; 1))","output":"(−4; −16; −11; −17)","zeros":"1980","parameters":"9"}','pl',0,7.77777777777777790113e-01,'2027-01-02 11:02:53.440172');
INSERT INTO "attempts" VALUES(109,68,2,'{"result":"((1; −3; 0; −2; −1; 0; 0; 0; 0); (0; 1; −3; 0; −2; −1; 0; 0; 0); (0; 0; 0; 1; −3; 0; −2; −1; 0); (0; 0; 0; 0; 1; −3; 0; −2; −1))","output":"(−11; −14; −19; −13)","zeros":"1980","parameters":"9"}','pl',0,1.0,'2027-01-02 11:02:53.441171');
INSERT INTO "attempts" VALUES(110,69,1,'{"gains":"(1,5; 1)","result":"(14; 10)"}','pl',0,0.5,'2027-01-02 11:02:53.443591');
INSERT INTO "attempts" VALUES(111,69,2,'{"gains":"(1; 1,5)","result":"(11; 5)"}','pl',0,1.0,'2027-01-02 11:02:53.444353');
INSERT INTO "attempts" VALUES(112,70,1,'{"gains":"(0; 4; 12)","strongest":"c","result":"(40; −24; 8)"}','pl',0,7.33333333333333281522e-01,'2027-01-02 11:02:53.446735');
INSERT INTO "attempts" VALUES(113,70,2,'{"gains":"(12; 4; 0)","strongest":"a","result":"(64; 48; 32)"}','pl',0,1.0,'2027-01-02 11:02:53.447493');
INSERT INTO "attempts" VALUES(114,71,1,'{"real":"(15; −3; −1; −3)","imaginary":"(0; 0; 0; 0)","result":"(2; 4; 5; 4)"}','pl',0,0.875,'2027-01-02 11:02:53.450408');
INSERT INTO "attempts" VALUES(115,71,2,'{"real":"(15; 5; −1; 5)","imaginary":"(0; 0; 0; 0)","result":"(6; 4; 1; 4)"}','pl',0,1.0,'2027-01-02 11:02:53.451286');
INSERT INTO "attempts" VALUES(116,72,1,'{"error":"(−3; −2; −2; 3)","result":"(0; 0; −2; 0; −2; 0; 0; 3)"}','pl',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.454815');
INSERT INTO "attempts" VALUES(117,72,2,'{"error":"(3; 2; 2; −3)","result":"(0; 0; 2; 0; 2; 0; 0; −3)"}','pl',0,1.0,'2027-01-02 11:02:53.455833');
INSERT INTO "attempts" VALUES(118,73,1,'{"error":"(−1; −1; −1)","result":"(−4; −4; −4)"}','pl',0,6.66666666666666629659e-01,'2027-01-02 11:02:53.458143');
INSERT INTO "attempts" VALUES(119,73,2,'{"error":"(1; 1; 1)","result":"(4; 4; 4)"}','pl',0,1.0,'2027-01-02 11:02:53.459002');
INSERT INTO "attempts" VALUES(120,74,1,'{"error":"((−2; 1); (−1; 1))","gradient":"((−1; −1); (−6; 2))","result":"((−0,9; 2,1); (−0,4; 1,8))"}','pl',0,0.75,'2027-01-02 11:02:53.462130');
INSERT INTO "attempts" VALUES(121,74,2,'{"error":"((2; −1); (1; −1))","gradient":"((1; 1); (6; −2))","result":"((−1,1; 1,9); (−1,6; 2,2))"}','pl',0,1.0,'2027-01-02 11:02:53.463242');
CREATE TABLE changes (
	id INTEGER NOT NULL, 
	assignment_id INTEGER NOT NULL, 
	kind VARCHAR NOT NULL, 
	teacher_id INTEGER, 
	member_id INTEGER, 
	details TEXT NOT NULL, 
	reason VARCHAR NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_changes PRIMARY KEY (id), 
	CONSTRAINT fk_changes_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE, 
	CONSTRAINT fk_changes_teacher_id FOREIGN KEY(teacher_id) REFERENCES people (id) ON DELETE SET NULL, 
	CONSTRAINT fk_changes_member_id FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
CREATE TABLE chosen_tracks (
	person_id INTEGER NOT NULL, 
	track VARCHAR NOT NULL, 
	CONSTRAINT pk_chosen_tracks PRIMARY KEY (person_id), 
	CONSTRAINT fk_chosen_tracks_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
CREATE TABLE courses (
	id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	lang VARCHAR NOT NULL, 
	time_zone VARCHAR NOT NULL, 
	flip BOOLEAN, 
	axes VARCHAR NOT NULL, 
	families TEXT, 
	join_code VARCHAR, 
	archived BOOLEAN NOT NULL, 
	from_lms BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_courses PRIMARY KEY (id), 
	CONSTRAINT uq_courses_join_code UNIQUE (join_code)
);
INSERT INTO "courses" VALUES(1,'Confidential course','en','UTC',NULL,'chw',NULL,'ABCD2345',0,1,'2027-01-02 11:02:53.028638');
INSERT INTO "courses" VALUES(2,'Deep Learning','en','UTC',NULL,'chw',NULL,NULL,0,0,'2027-01-02 11:02:53.031923');
INSERT INTO "courses" VALUES(3,'Deep Learning','en','UTC',NULL,'chw',NULL,NULL,0,1,'2027-01-02 11:02:53.033932');
CREATE TABLE diagnoses (
	attempt_id INTEGER NOT NULL, 
	mistake VARCHAR NOT NULL, 
	CONSTRAINT pk_diagnoses PRIMARY KEY (attempt_id, mistake), 
	CONSTRAINT fk_diagnoses_attempt_id FOREIGN KEY(attempt_id) REFERENCES attempts (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "diagnoses" VALUES(2,'no-bias');
INSERT INTO "diagnoses" VALUES(3,'unwanted-flip');
INSERT INTO "diagnoses" VALUES(5,'unwanted-flip');
INSERT INTO "diagnoses" VALUES(7,'unwanted-flip');
INSERT INTO "diagnoses" VALUES(9,'unwanted-flip');
INSERT INTO "diagnoses" VALUES(11,'no-flip');
INSERT INTO "diagnoses" VALUES(13,'unwanted-flip');
INSERT INTO "diagnoses" VALUES(15,'max-avg-swapped');
INSERT INTO "diagnoses" VALUES(17,'max-avg-swapped');
INSERT INTO "diagnoses" VALUES(19,'max-avg-swapped');
INSERT INTO "diagnoses" VALUES(21,'unwanted-flip');
INSERT INTO "diagnoses" VALUES(23,'unwanted-flip');
INSERT INTO "diagnoses" VALUES(25,'unwanted-flip');
INSERT INTO "diagnoses" VALUES(27,'depth-kept');
INSERT INTO "diagnoses" VALUES(29,'missing-plus-one');
INSERT INTO "diagnoses" VALUES(29,'padding-ignored');
INSERT INTO "diagnoses" VALUES(31,'padding-ignored');
INSERT INTO "diagnoses" VALUES(33,'no-bias');
INSERT INTO "diagnoses" VALUES(35,'unwanted-bias');
INSERT INTO "diagnoses" VALUES(37,'no-bias');
INSERT INTO "diagnoses" VALUES(39,'setting-misjudged');
INSERT INTO "diagnoses" VALUES(41,'cortex-findings-mixed');
INSERT INTO "diagnoses" VALUES(43,'invariant-for-equivariant');
INSERT INTO "diagnoses" VALUES(45,'weight-sum-overlooked');
INSERT INTO "diagnoses" VALUES(47,'peak-for-edge');
INSERT INTO "diagnoses" VALUES(50,'missing-plus-one');
INSERT INTO "diagnoses" VALUES(52,'missing-plus-one');
INSERT INTO "diagnoses" VALUES(54,'missing-plus-one');
INSERT INTO "diagnoses" VALUES(56,'invariant-for-equivariant');
INSERT INTO "diagnoses" VALUES(58,'stride-ignored');
INSERT INTO "diagnoses" VALUES(60,'invariant-for-equivariant');
INSERT INTO "diagnoses" VALUES(62,'depth-kept');
INSERT INTO "diagnoses" VALUES(64,'depth-kept');
INSERT INTO "diagnoses" VALUES(66,'missing-plus-one');
INSERT INTO "diagnoses" VALUES(66,'padding-ignored');
INSERT INTO "diagnoses" VALUES(68,'no-negative-weights');
INSERT INTO "diagnoses" VALUES(70,'no-negative-weights');
INSERT INTO "diagnoses" VALUES(72,'no-bias');
INSERT INTO "diagnoses" VALUES(74,'depth-kept');
INSERT INTO "diagnoses" VALUES(76,'depth-kept');
INSERT INTO "diagnoses" VALUES(78,'depth-kept');
INSERT INTO "diagnoses" VALUES(80,'field-does-not-grow');
INSERT INTO "diagnoses" VALUES(82,'field-does-not-grow');
INSERT INTO "diagnoses" VALUES(84,'field-does-not-grow');
INSERT INTO "diagnoses" VALUES(86,'channels-last');
INSERT INTO "diagnoses" VALUES(88,'channels-last');
INSERT INTO "diagnoses" VALUES(90,'channels-last');
INSERT INTO "diagnoses" VALUES(92,'flatten-channels-only');
INSERT INTO "diagnoses" VALUES(94,'flatten-forgotten');
INSERT INTO "diagnoses" VALUES(96,'repair-breaks-later');
INSERT INTO "diagnoses" VALUES(98,'divided-by-length');
INSERT INTO "diagnoses" VALUES(100,'kernels-correlated');
INSERT INTO "diagnoses" VALUES(102,'kernels-correlated');
INSERT INTO "diagnoses" VALUES(104,'unwanted-flip');
INSERT INTO "diagnoses" VALUES(106,'no-flip');
INSERT INTO "diagnoses" VALUES(108,'unwanted-flip');
INSERT INTO "diagnoses" VALUES(110,'gains-swapped');
INSERT INTO "diagnoses" VALUES(112,'gains-swapped');
INSERT INTO "diagnoses" VALUES(114,'i-squared-positive');
INSERT INTO "diagnoses" VALUES(116,'error-sign');
INSERT INTO "diagnoses" VALUES(118,'error-sign');
INSERT INTO "diagnoses" VALUES(120,'error-sign');
CREATE TABLE ended_sign_ins (
	"key" VARCHAR NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_ended_sign_ins PRIMARY KEY ("key")
);
CREATE TABLE export_chunks (
	export_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	data BLOB NOT NULL, 
	CONSTRAINT pk_export_chunks PRIMARY KEY (export_id, number), 
	CONSTRAINT fk_export_chunks_export_id FOREIGN KEY(export_id) REFERENCES exports (id) ON DELETE CASCADE
);
CREATE TABLE exports (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	worksheet_id INTEGER NOT NULL, 
	options TEXT NOT NULL, 
	file_name VARCHAR NOT NULL, 
	size INTEGER, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT fk_exports_worksheet_id FOREIGN KEY(worksheet_id) REFERENCES worksheets (id) ON DELETE CASCADE
);
INSERT INTO "exports" VALUES(1,1,'{"format":"pdf","contents":["sheets","key"],"packing":"merged","duplex":false}','confidential-homework-sheet-sheets-answer-key.pdf',NULL,'2027-01-03 11:02:53.172705');
CREATE TABLE extensions (
	assignment_id INTEGER NOT NULL, 
	member_id INTEGER NOT NULL, 
	due_at DATETIME NOT NULL, 
	CONSTRAINT pk_extensions PRIMARY KEY (assignment_id, member_id), 
	CONSTRAINT fk_extensions_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE, 
	CONSTRAINT fk_extensions_member_id FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
CREATE TABLE findings (
	regrade_id INTEGER NOT NULL, 
	attempt_id INTEGER NOT NULL, 
	score DOUBLE NOT NULL, 
	mistakes TEXT NOT NULL, 
	CONSTRAINT pk_findings PRIMARY KEY (regrade_id, attempt_id), 
	CONSTRAINT fk_findings_regrade_id FOREIGN KEY(regrade_id) REFERENCES regrades (id) ON DELETE CASCADE, 
	CONSTRAINT fk_findings_attempt_id FOREIGN KEY(attempt_id) REFERENCES attempts (id) ON DELETE CASCADE
);
CREATE TABLE forfeits (
	assignment_id INTEGER NOT NULL, 
	mark VARCHAR NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_forfeits PRIMARY KEY (assignment_id, mark), 
	CONSTRAINT fk_forfeits_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE
);
CREATE TABLE jobs (
	id INTEGER NOT NULL, 
	kind VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	arguments TEXT NOT NULL, 
	state VARCHAR NOT NULL, 
	run_at DATETIME NOT NULL, 
	tries INTEGER NOT NULL, 
	lease VARCHAR, 
	leased_until DATETIME, 
	done INTEGER NOT NULL, 
	total INTEGER NOT NULL, 
	reason TEXT, 
	CONSTRAINT pk_jobs PRIMARY KEY (id), 
	CONSTRAINT uq_jobs_kind_key UNIQUE (kind, "key")
);
INSERT INTO "jobs" VALUES(1,'deal-variants','1','{"worksheet_id":1}','waiting','2027-01-02 11:02:53.071578',0,NULL,NULL,0,0,NULL);
INSERT INTO "jobs" VALUES(2,'send-scores','1','{"link_id":1}','waiting','2027-01-02 11:02:53.103548',0,NULL,NULL,0,0,NULL);
INSERT INTO "jobs" VALUES(3,'write-export','1','{"export_id":1}','waiting','2027-01-02 11:02:53.173580',0,NULL,NULL,0,0,NULL);
CREATE TABLE lms_contexts (
	course_id INTEGER NOT NULL, 
	platform_id INTEGER NOT NULL, 
	deployment VARCHAR NOT NULL, 
	outside_id VARCHAR NOT NULL, 
	members_url VARCHAR, 
	line_items_url VARCHAR, 
	synced_at DATETIME, 
	CONSTRAINT pk_lms_contexts PRIMARY KEY (course_id), 
	CONSTRAINT uq_lms_contexts_platform_id_deployment_outside_id UNIQUE (platform_id, deployment, outside_id), 
	CONSTRAINT fk_lms_contexts_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE CASCADE, 
	CONSTRAINT fk_lms_contexts_platform_id FOREIGN KEY(platform_id) REFERENCES lms_platforms (id) ON DELETE CASCADE
);
INSERT INTO "lms_contexts" VALUES(1,1,'1','1',NULL,NULL,NULL);
CREATE TABLE lms_grades (
	link_id INTEGER NOT NULL, 
	member_id INTEGER NOT NULL, 
	state VARCHAR NOT NULL, 
	due_at DATETIME, 
	revision INTEGER NOT NULL, 
	tries INTEGER NOT NULL, 
	reason TEXT, 
	points DOUBLE, 
	maximum INTEGER, 
	confirmed BOOLEAN NOT NULL, 
	CONSTRAINT pk_lms_grades PRIMARY KEY (link_id, member_id), 
	CONSTRAINT fk_lms_grades_link_id FOREIGN KEY(link_id) REFERENCES lms_links (id) ON DELETE CASCADE, 
	CONSTRAINT fk_lms_grades_member_id FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
CREATE TABLE lms_identities (
	person_id INTEGER NOT NULL, 
	issuer VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	CONSTRAINT pk_lms_identities PRIMARY KEY (person_id), 
	CONSTRAINT uq_lms_identities_issuer_subject UNIQUE (issuer, subject), 
	CONSTRAINT fk_lms_identities_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
CREATE TABLE lms_invitations (
	digest VARCHAR NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_lms_invitations PRIMARY KEY (digest)
);
CREATE TABLE lms_links (
	id INTEGER NOT NULL, 
	course_id INTEGER NOT NULL, 
	outside_id VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	pick VARCHAR NOT NULL, 
	assignment_id INTEGER, 
	line_item VARCHAR, 
	CONSTRAINT pk_lms_links PRIMARY KEY (id), 
	CONSTRAINT uq_lms_links_course_id_outside_id UNIQUE (course_id, outside_id), 
	CONSTRAINT fk_lms_links_course_id FOREIGN KEY(course_id) REFERENCES lms_contexts (course_id) ON DELETE CASCADE, 
	CONSTRAINT fk_lms_links_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE SET NULL
);
INSERT INTO "lms_links" VALUES(1,1,'1','','',1,NULL);
CREATE TABLE lms_picks (
	assignment_id INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	CONSTRAINT pk_lms_picks PRIMARY KEY (assignment_id), 
	CONSTRAINT fk_lms_picks_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE
);
CREATE TABLE lms_platforms (
	id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	issuer VARCHAR NOT NULL, 
	client_id VARCHAR NOT NULL, 
	auth_url VARCHAR NOT NULL, 
	token_url VARCHAR NOT NULL, 
	audience VARCHAR NOT NULL, 
	keys_url VARCHAR NOT NULL, 
	sites TEXT NOT NULL, 
	deployments TEXT NOT NULL, 
	keys TEXT NOT NULL, 
	CONSTRAINT pk_lms_platforms PRIMARY KEY (id), 
	CONSTRAINT uq_lms_platforms_issuer_client_id UNIQUE (issuer, client_id)
);
INSERT INTO "lms_platforms" VALUES(1,'LMS','https://lms.example','1','https://lms.example','https://lms.example','','https://lms.example','["https://lms.example"]','["1"]','{}');
CREATE TABLE lms_selections (
	id INTEGER NOT NULL, 
	address VARCHAR NOT NULL, 
	course_id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	request TEXT NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_lms_selections PRIMARY KEY (id), 
	CONSTRAINT uq_lms_selections_address UNIQUE (address), 
	CONSTRAINT fk_lms_selections_course_id FOREIGN KEY(course_id) REFERENCES lms_contexts (course_id) ON DELETE CASCADE, 
	CONSTRAINT fk_lms_selections_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "lms_selections" VALUES(1,'jSioSChBmapH-rutmZEvAw',1,1,'{"deep_link_return_url":"https://lms.example","accept_types":["ltiResourceLink"]}','2027-01-02 12:02:53.061966');
CREATE TABLE members (
	id INTEGER NOT NULL, 
	course_id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	role VARCHAR NOT NULL, 
	given_name VARCHAR NOT NULL, 
	family_name VARCHAR NOT NULL, 
	email VARCHAR, 
	student_id VARCHAR, 
	active BOOLEAN NOT NULL, 
	listed BOOLEAN NOT NULL, 
	outside_id VARCHAR, 
	on_hold BOOLEAN NOT NULL, 
	joined_at DATETIME NOT NULL, 
	CONSTRAINT pk_members PRIMARY KEY (id), 
	CONSTRAINT uq_members_course_id_person_id UNIQUE (course_id, person_id), 
	CONSTRAINT fk_members_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE CASCADE, 
	CONSTRAINT fk_members_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "members" VALUES(1,1,1,'teacher','','Teacher',NULL,NULL,1,0,NULL,0,'2027-01-02 11:02:53.029769');
INSERT INTO "members" VALUES(2,1,3,'student','','Confidential Student',NULL,NULL,1,0,NULL,0,'2027-01-02 11:02:53.030435');
INSERT INTO "members" VALUES(3,1,4,'student','','Student 2',NULL,NULL,1,0,NULL,0,'2027-01-02 11:02:53.030438');
INSERT INTO "members" VALUES(4,2,6,'teacher','','Teacher',NULL,NULL,1,0,NULL,0,'2027-01-02 11:02:53.032225');
INSERT INTO "members" VALUES(5,2,5,'student','','Student 1',NULL,NULL,1,0,NULL,0,'2027-01-02 11:02:53.032596');
INSERT INTO "members" VALUES(6,3,1,'teacher','','Teacher',NULL,NULL,1,0,NULL,0,'2027-01-02 11:02:53.034226');
INSERT INTO "members" VALUES(7,1,8,'teacher','','Confidential Colleague',NULL,NULL,1,0,NULL,0,'2027-01-02 11:02:53.094686');
CREATE TABLE one_time_links (
	id INTEGER NOT NULL, 
	digest VARCHAR NOT NULL, 
	purpose VARCHAR NOT NULL, 
	person_id INTEGER, 
	issuer_id INTEGER, 
	note VARCHAR NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_one_time_links PRIMARY KEY (id), 
	CONSTRAINT uq_one_time_links_digest UNIQUE (digest), 
	CONSTRAINT fk_one_time_links_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT fk_one_time_links_issuer_id FOREIGN KEY(issuer_id) REFERENCES people (id) ON DELETE CASCADE
);
CREATE TABLE overrides (
	assignment_id INTEGER NOT NULL, 
	member_id INTEGER NOT NULL, 
	share DOUBLE NOT NULL, 
	CONSTRAINT pk_overrides PRIMARY KEY (assignment_id, member_id), 
	CONSTRAINT fk_overrides_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE, 
	CONSTRAINT fk_overrides_member_id FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
CREATE TABLE paper_codes (
	id INTEGER NOT NULL, 
	code VARCHAR NOT NULL, 
	worksheet_id INTEGER NOT NULL, 
	digest VARCHAR NOT NULL, 
	variant TEXT NOT NULL, 
	axes VARCHAR NOT NULL, 
	CONSTRAINT pk_paper_codes PRIMARY KEY (id), 
	CONSTRAINT uq_paper_codes_worksheet_id_digest UNIQUE (worksheet_id, digest), 
	CONSTRAINT uq_paper_codes_code UNIQUE (code), 
	CONSTRAINT fk_paper_codes_worksheet_id FOREIGN KEY(worksheet_id) REFERENCES worksheets (id) ON DELETE CASCADE
);
CREATE TABLE paper_tasks (
	task_id INTEGER NOT NULL, 
	code_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	CONSTRAINT pk_paper_tasks PRIMARY KEY (task_id), 
	CONSTRAINT fk_paper_tasks_task_id FOREIGN KEY(task_id) REFERENCES tasks (id) ON DELETE CASCADE, 
	CONSTRAINT fk_paper_tasks_code_id FOREIGN KEY(code_id) REFERENCES paper_codes (id) ON DELETE CASCADE
);
CREATE TABLE people (
	id INTEGER NOT NULL, 
	role VARCHAR NOT NULL, 
	is_admin BOOLEAN NOT NULL, 
	name VARCHAR NOT NULL, 
	login VARCHAR, 
	password_hash VARCHAR, 
	session_key VARCHAR NOT NULL, 
	created_at DATETIME NOT NULL, 
	expires_at DATETIME, 
	origin VARCHAR, 
	CONSTRAINT pk_people PRIMARY KEY (id), 
	CONSTRAINT uq_people_login UNIQUE (login), 
	CONSTRAINT uq_people_session_key UNIQUE (session_key)
);
INSERT INTO "people" VALUES(1,'teacher',0,'Confidential Teacher','confidential.teacher','$argon2id$v=19$m=19456,t=2,p=1$xAMZYGv5MaH0dip68ZrTpw$kUvgkiT855i1dbRYrLX1lZ7bkvODhWOMhYRQz2dcTDs','mNzf3u8-K3QE9qZn6A4VIg','2027-01-02 11:02:53.005762',NULL,NULL);
INSERT INTO "people" VALUES(2,'guest',0,'',NULL,NULL,'fIgrIvCq_XS7C7zQlLRTXg','2027-01-02 11:02:53.013765',NULL,NULL);
INSERT INTO "people" VALUES(3,'student',0,'Confidential Student','confidential.student','$argon2id$v=19$m=19456,t=2,p=1$xAMZYGv5MaH0dip68ZrTpw$kUvgkiT855i1dbRYrLX1lZ7bkvODhWOMhYRQz2dcTDs','zdpT8F-BHAGcVqgnVZZWSg','2027-01-02 11:02:53.014730',NULL,NULL);
INSERT INTO "people" VALUES(4,'student',0,'Class Mate','class.mate','$argon2id$v=19$m=19456,t=2,p=1$xAMZYGv5MaH0dip68ZrTpw$kUvgkiT855i1dbRYrLX1lZ7bkvODhWOMhYRQz2dcTDs','2DAbeh1c_WzJpn-ljX3Mpw','2027-01-02 11:02:53.017390',NULL,NULL);
INSERT INTO "people" VALUES(5,'student',0,'Other Student','other.student','$argon2id$v=19$m=19456,t=2,p=1$xAMZYGv5MaH0dip68ZrTpw$kUvgkiT855i1dbRYrLX1lZ7bkvODhWOMhYRQz2dcTDs','4Icd00OMAuV1EPMqmD-hsw','2027-01-02 11:02:53.019930',NULL,NULL);
INSERT INTO "people" VALUES(6,'teacher',0,'Other Teacher','other.teacher','$argon2id$v=19$m=19456,t=2,p=1$xAMZYGv5MaH0dip68ZrTpw$kUvgkiT855i1dbRYrLX1lZ7bkvODhWOMhYRQz2dcTDs','_m0-D7AnvjgORmK_c9PYFQ','2027-01-02 11:02:53.022398',NULL,NULL);
INSERT INTO "people" VALUES(7,'teacher',1,'Ada Admin','ada.admin','$argon2id$v=19$m=19456,t=2,p=1$xAMZYGv5MaH0dip68ZrTpw$kUvgkiT855i1dbRYrLX1lZ7bkvODhWOMhYRQz2dcTDs','pPE4HeacXVDzp9ZqNbMyLw','2027-01-02 11:02:53.024852',NULL,NULL);
INSERT INTO "people" VALUES(8,'teacher',0,'Confidential Colleague','confidential.colleague','$argon2id$v=19$m=19456,t=2,p=1$xAMZYGv5MaH0dip68ZrTpw$kUvgkiT855i1dbRYrLX1lZ7bkvODhWOMhYRQz2dcTDs','LRb2JAVvOFN7BorTNIXc0A','2027-01-02 11:02:53.036681',NULL,NULL);
INSERT INTO "people" VALUES(9,'api',0,'',NULL,NULL,'yA4_-TNfQr_riQJiJU0mVw','2027-01-02 11:02:53.090472',NULL,NULL);
CREATE TABLE regrades (
	id INTEGER NOT NULL, 
	assignment_id INTEGER NOT NULL, 
	state VARCHAR NOT NULL, 
	checked INTEGER NOT NULL, 
	unreadable INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_regrades PRIMARY KEY (id), 
	CONSTRAINT fk_regrades_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE
);
INSERT INTO "regrades" VALUES(1,1,'ready',1,0,'2027-01-02 11:02:53.262052');
CREATE TABLE secrets (
	name VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	CONSTRAINT pk_secrets PRIMARY KEY (name)
);
CREATE TABLE site_options (
	name VARCHAR NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_site_options PRIMARY KEY (name)
);
CREATE TABLE skills (
	person_id INTEGER NOT NULL, 
	family VARCHAR NOT NULL, 
	attempts INTEGER NOT NULL, 
	standing VARCHAR NOT NULL, 
	CONSTRAINT pk_skills PRIMARY KEY (person_id, family), 
	CONSTRAINT fk_skills_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "skills" VALUES(3,'backprop',6,'{"steps":0.0,"avoided":[],"made":{"error-sign":3},"open":{"error-sign":"2027-01-02T11:02:53.462368Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.455047Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'concepts',6,'{"steps":0.0,"avoided":[],"made":{"setting-misjudged":1,"cortex-findings-mixed":1,"invariant-for-equivariant":1},"open":{"setting-misjudged":"2027-01-02T11:02:53.331393Z","cortex-findings-mixed":"2027-01-02T11:02:53.332924Z","invariant-for-equivariant":"2027-01-02T11:02:53.334419Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.331393Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'conv-matrix',6,'{"steps":0.0,"avoided":[],"made":{"unwanted-flip":2,"no-flip":1},"open":{"unwanted-flip":"2027-01-02T11:02:53.440414Z","no-flip":"2027-01-02T11:02:53.437336Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.434633Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'conv1d',7,'{"steps":0.0,"avoided":[],"made":{"unwanted-flip":2,"no-flip":1},"open":{"unwanted-flip":"2027-01-02T11:02:53.299027Z","no-flip":"2027-01-02T11:02:53.296446Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.110425Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'conv2d',6,'{"steps":0.0,"avoided":[],"made":{"unwanted-flip":3},"open":{"unwanted-flip":"2027-01-02T11:02:53.317498Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.311824Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'debug-network',6,'{"steps":0.0,"avoided":[],"made":{"flatten-channels-only":1,"flatten-forgotten":1,"repair-breaks-later":1},"open":{"flatten-channels-only":"2027-01-02T11:02:53.412231Z","flatten-forgotten":"2027-01-02T11:02:53.416726Z","repair-breaks-later":"2027-01-02T11:02:53.420519Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.412231Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'design-kernel',6,'{"steps":0.0,"avoided":[],"made":{"no-negative-weights":2,"no-bias":1},"open":{"no-negative-weights":"2027-01-02T11:02:53.383566Z","no-bias":"2027-01-02T11:02:53.385979Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.379016Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'design-layer',6,'{"steps":0.0,"avoided":[],"made":{"depth-kept":3},"open":{"depth-kept":"2027-01-02T11:02:53.394349Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.389487Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'equivariance',6,'{"steps":0.0,"avoided":[],"made":{"invariant-for-equivariant":2,"stride-ignored":1},"open":{"invariant-for-equivariant":"2027-01-02T11:02:53.361545Z","stride-ignored":"2027-01-02T11:02:53.358732Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.354700Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'filter-effect',5,'{"steps":1.0,"avoided":[],"made":{"weight-sum-overlooked":1,"peak-for-edge":1},"open":{"weight-sum-overlooked":"2027-01-02T11:02:53.338397Z","peak-for-edge":"2027-01-02T11:02:53.340806Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.338397Z",0.0],["2027-01-02T11:02:53.344080Z",0.125]]}');
INSERT INTO "skills" VALUES(3,'fourier',6,'{"steps":0.0,"avoided":[],"made":{"gains-swapped":2,"i-squared-positive":1},"open":{"gains-swapped":"2027-01-02T11:02:53.446967Z","i-squared-positive":"2027-01-02T11:02:53.450637Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.443831Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'kernel-algebra',6,'{"steps":0.0,"avoided":[],"made":{"divided-by-length":1,"kernels-correlated":2},"open":{"divided-by-length":"2027-01-02T11:02:53.425399Z","kernels-correlated":"2027-01-02T11:02:53.430339Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.425399Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'network',6,'{"steps":0.0,"avoided":[],"made":{"depth-kept":2,"padding-ignored":1,"missing-plus-one":1},"open":{"depth-kept":"2027-01-02T11:02:53.371056Z","padding-ignored":"2027-01-02T11:02:53.375917Z","missing-plus-one":"2027-01-02T11:02:53.375917Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.366418Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'output-shape',6,'{"steps":0.0,"avoided":[],"made":{"depth-kept":1,"padding-ignored":2,"missing-plus-one":1},"open":{"depth-kept":"2027-01-02T11:02:53.319542Z","padding-ignored":"2027-01-02T11:02:53.323739Z","missing-plus-one":"2027-01-02T11:02:53.321699Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.319542Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'parameters',7,'{"steps":0.0,"avoided":[],"made":{"no-bias":3,"unwanted-bias":1},"open":{"no-bias":"2027-01-02T11:02:53.329384Z","unwanted-bias":"2027-01-02T11:02:53.327437Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.163912Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'patch',6,'{"steps":0.0,"avoided":[],"made":{"unwanted-flip":3},"open":{"unwanted-flip":"2027-01-02T11:02:53.291635Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.286788Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'pooling',6,'{"steps":0.0,"avoided":[],"made":{"max-avg-swapped":3},"open":{"max-avg-swapped":"2027-01-02T11:02:53.308026Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.302986Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'receptive-field',6,'{"steps":0.0,"avoided":[],"made":{"field-does-not-grow":3},"open":{"field-does-not-grow":"2027-01-02T11:02:53.401493Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.397045Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'tensor-shapes',6,'{"steps":0.0,"avoided":[],"made":{"channels-last":3},"open":{"channels-last":"2027-01-02T11:02:53.408054Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.403911Z",0.0]]}');
INSERT INTO "skills" VALUES(3,'weight-sharing',6,'{"steps":0.0,"avoided":[],"made":{"missing-plus-one":3},"open":{"missing-plus-one":"2027-01-02T11:02:53.350218Z"},"reviews":0,"review_at":null,"history":[["2027-01-02T11:02:53.346225Z",0.0]]}');
CREATE TABLE slots (
	id INTEGER NOT NULL, 
	assignment_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	family VARCHAR NOT NULL, 
	level INTEGER NOT NULL, 
	exposing VARCHAR, 
	givens TEXT, 
	revealed BOOLEAN NOT NULL, 
	voided BOOLEAN NOT NULL, 
	removed BOOLEAN NOT NULL, 
	CONSTRAINT pk_slots PRIMARY KEY (id), 
	CONSTRAINT fk_slots_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE
);
INSERT INTO "slots" VALUES(1,1,1,'conv1d',1,NULL,NULL,0,0,0);
INSERT INTO "slots" VALUES(2,1,2,'conv1d',1,NULL,NULL,0,0,0);
CREATE TABLE tallies (
	"key" VARCHAR NOT NULL, 
	count INTEGER NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_tallies PRIMARY KEY ("key")
);
INSERT INTO "tallies" VALUES('59c7808fdf9acb8c48b714f7642c30aa',2,'2027-01-02 12:02:53.068614');
INSERT INTO "tallies" VALUES('df93dab9c1898681d93c60715bf100ca',11,'2027-01-03 11:02:53.159433');
CREATE TABLE tasks (
	id INTEGER NOT NULL, 
	address VARCHAR NOT NULL, 
	person_id INTEGER NOT NULL, 
	course_id INTEGER, 
	purpose VARCHAR NOT NULL, 
	assignment_id INTEGER, 
	slot_id INTEGER, 
	family VARCHAR NOT NULL, 
	level INTEGER, 
	givens TEXT NOT NULL, 
	axes VARCHAR NOT NULL, 
	lang VARCHAR, 
	tries INTEGER NOT NULL, 
	hints INTEGER NOT NULL, 
	solution_shown BOOLEAN NOT NULL, 
	answer_kept BOOLEAN NOT NULL, 
	score DOUBLE, 
	mistakes VARCHAR, 
	reason VARCHAR, 
	exposing VARCHAR, 
	self_test VARCHAR, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_tasks PRIMARY KEY (id), 
	CONSTRAINT uq_tasks_slot_id_person_id UNIQUE (slot_id, person_id), 
	CONSTRAINT uq_tasks_address UNIQUE (address), 
	CONSTRAINT fk_tasks_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT fk_tasks_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE CASCADE, 
	CONSTRAINT fk_tasks_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE, 
	CONSTRAINT fk_tasks_slot_id FOREIGN KEY(slot_id) REFERENCES slots (id) ON DELETE CASCADE
);
INSERT INTO "tasks" VALUES(1,'2HunV6Cz7LsG493HnpoHTA',3,1,'assignment',1,1,'conv1d',1,'{"op":"conv1d","input":[[0,6,0,2,6,4]],"kernel":[[[-2,1,1]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false}','chw',NULL,1,0,0,0,0.75,NULL,NULL,NULL,NULL,'2027-01-02 11:02:53.055470');
INSERT INTO "tasks" VALUES(2,'b6ZD1LT77gDNl6PDzEAYWQ',3,1,'assignment',1,2,'conv1d',1,'{"op":"conv1d","input":[[3,6,4,6,4,3,2]],"kernel":[[[1,1,-1]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,NULL,'2027-01-02 11:02:53.055476');
INSERT INTO "tasks" VALUES(3,'Kq033Pt9Ex3_esx4njarlg',3,1,'practice',NULL,NULL,'parameters',1,'{"op":"network","input":[3,32,32],"layers":["Conv2d(3, 12, kernel_size=5)"]}','chw',NULL,1,0,0,0,6.66666666666666629659e-01,'no-bias','mistake','no-bias',NULL,'2027-01-02 11:02:53.160596');
INSERT INTO "tasks" VALUES(4,'UxQiTcswwPo-7if_sQqdNA',9,NULL,'api',NULL,NULL,'conv1d',1,'{"op":"conv1d","input":[[0,6,0,2,6,4]],"kernel":[[[-2,1,1]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,NULL,'2027-01-02 11:02:53.174406');
INSERT INTO "tasks" VALUES(5,'E4XiVM6EWRbpRI95KoOuvw',3,1,'self-test',NULL,NULL,'patch',1,'{"op":"conv2d","input":[[[1,0,0],[1,1,0],[1,1,1]]],"kernel":[[[[-1,-2,-1],[0,0,0],[1,2,1]]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":true}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,'Vgdt3v4FwXv_ngxPmbeLOg','2027-01-02 11:02:53.269146');
INSERT INTO "tasks" VALUES(6,'LJGzeAcGCMm9100_NKKxzg',3,1,'self-test',NULL,NULL,'parameters',1,'{"op":"network","input":[3,48,48],"layers":["Conv2d(3, 12, kernel_size=5)"]}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,'Vgdt3v4FwXv_ngxPmbeLOg','2027-01-02 11:02:53.270287');
INSERT INTO "tasks" VALUES(7,'VQACbltOaOn9NUH_Dv4D0g',3,1,'self-test',NULL,NULL,'pooling',1,'{"op":"pool1d","input":[[8,0,1,9,6,2,4,3,3]],"mode":"max","size":3,"stride":null,"padding":0,"dilation":1,"ceil_mode":false,"count_include_pad":true}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,'Vgdt3v4FwXv_ngxPmbeLOg','2027-01-02 11:02:53.271116');
INSERT INTO "tasks" VALUES(8,'tRbpgMSg_R8oBre0zVx33w',3,1,'self-test',NULL,NULL,'conv2d',1,'{"op":"conv2d","input":[[[1,2,3,3],[0,1,2,1],[2,4,0,0],[3,0,3,1]]],"kernel":[[[[2,0,1],[-1,1,1],[1,1,1]]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,'Vgdt3v4FwXv_ngxPmbeLOg','2027-01-02 11:02:53.271954');
INSERT INTO "tasks" VALUES(9,'Yhx6MEyKwe2rbN2t1Gzihw',3,1,'self-test',NULL,NULL,'conv1d',1,'{"op":"conv1d","input":[[5,3,2,0,4,2,1]],"kernel":[[[-2,1,1]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,'Vgdt3v4FwXv_ngxPmbeLOg','2027-01-02 11:02:53.272785');
INSERT INTO "tasks" VALUES(10,'dt8a3oUMMMQJU_KdnS17Dg',3,1,'self-test',NULL,NULL,'patch',1,'{"op":"conv2d","input":[[[1,1,0],[1,1,0],[0,1,0]]],"kernel":[[[[-1,0,1],[-2,0,2],[-1,0,1]]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":true}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,'Vgdt3v4FwXv_ngxPmbeLOg','2027-01-02 11:02:53.273587');
INSERT INTO "tasks" VALUES(11,'B01uJyT26TUcB0FekT7gCA',3,1,'self-test',NULL,NULL,'parameters',1,'{"op":"network","input":[3,64,64],"layers":["Conv2d(3, 24, kernel_size=5)"]}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,'Vgdt3v4FwXv_ngxPmbeLOg','2027-01-02 11:02:53.274394');
INSERT INTO "tasks" VALUES(12,'k0qOOkWr9U_WQMkQxgjpLQ',3,1,'self-test',NULL,NULL,'pooling',1,'{"op":"pool1d","input":[[6,2,6,1,6,2]],"mode":"avg","size":2,"stride":null,"padding":0,"dilation":1,"ceil_mode":false,"count_include_pad":true}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,'Vgdt3v4FwXv_ngxPmbeLOg','2027-01-02 11:02:53.275190');
INSERT INTO "tasks" VALUES(13,'G_vOwii4T_dJx0zuEjErvw',3,1,'self-test',NULL,NULL,'conv2d',1,'{"op":"conv2d","input":[[[2,4,0,4],[4,1,1,2],[0,1,3,0],[4,2,2,1]]],"kernel":[[[[-1,0],[1,2]]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,'Vgdt3v4FwXv_ngxPmbeLOg','2027-01-02 11:02:53.275979');
INSERT INTO "tasks" VALUES(14,'kxN9zvYPaVQmVQjZx3t24w',3,1,'self-test',NULL,NULL,'conv1d',1,'{"op":"conv1d","input":[[3,2,1,4,4,1]],"kernel":[[[-1,2,1]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false}','chw',NULL,0,0,0,0,NULL,NULL,NULL,NULL,'Vgdt3v4FwXv_ngxPmbeLOg','2027-01-02 11:02:53.276786');
INSERT INTO "tasks" VALUES(15,'I8oN5VFPfZxVwZ8hc74xnw',3,NULL,'practice',NULL,NULL,'patch',1,'{"op":"conv2d","input":[[[0,0,1],[0,1,1],[0,0,1]]],"kernel":[[[[-1,0,1],[-2,0,2],[-1,0,1]]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":true}','chw',NULL,2,0,0,0,1.0,'unwanted-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.285091');
INSERT INTO "tasks" VALUES(16,'WHODCPu3Yb5_SnQYRFuz-A',3,NULL,'practice',NULL,NULL,'patch',2,'{"op":"conv2d","input":[[[3,4,4],[3,4,0],[2,2,3]]],"kernel":[[[[-1,0,0],[-1,0,0],[-1,2,2]]]],"bias":[4],"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":true}','chw',NULL,2,0,0,0,1.0,'unwanted-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.287756');
INSERT INTO "tasks" VALUES(17,'RDfTvkFGGa-sH4F-RWnFCg',3,NULL,'practice',NULL,NULL,'patch',3,'{"op":"conv2d","input":[[[2,1],[4,3]],[[4,4],[4,0]],[[1,2],[3,2]]],"kernel":[[[[-1,-2],[-1,1]],[[1,1],[2,-1]],[[1,0],[2,2]]]],"bias":[-2],"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":true}','chw',NULL,2,0,0,0,1.0,'unwanted-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.289972');
INSERT INTO "tasks" VALUES(18,'bCswaarl38DcV_UZsSUjJA',3,NULL,'practice',NULL,NULL,'conv1d',1,'{"op":"conv1d","input":[[0,0,2,2,6,3,3]],"kernel":[[[-1,1,2]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false}','chw',NULL,2,0,0,0,1.0,'unwanted-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.292486');
INSERT INTO "tasks" VALUES(19,'JoTkd7kF4yWBsJS4Iyd9sw',3,NULL,'practice',NULL,NULL,'conv1d',2,'{"op":"conv1d","input":[[8,6,3,3,7,7]],"kernel":[[[0.5,-1,-0.5]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":true,"relu":false}','chw',NULL,2,0,0,0,1.0,'no-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.294852');
INSERT INTO "tasks" VALUES(20,'68Gfw1xc3ANdGC8fFdzOmA',3,NULL,'practice',NULL,NULL,'conv1d',3,'{"op":"conv1d","input":[[4,5,1,5,0,0,2,1]],"kernel":[[[1,0,-1]]],"bias":null,"stride":2,"padding":1,"dilation":1,"groups":1,"flip":false,"relu":false}','chw',NULL,2,0,0,0,1.0,'unwanted-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.297489');
INSERT INTO "tasks" VALUES(21,'VKnZYqb7jE5QQOsjEUR6BA',3,NULL,'practice',NULL,NULL,'pooling',1,'{"op":"pool1d","input":[[6,6,6,2,7,5,5,1]],"mode":"avg","size":2,"stride":null,"padding":0,"dilation":1,"ceil_mode":false,"count_include_pad":true}','chw',NULL,2,0,0,0,1.0,'max-avg-swapped',NULL,NULL,NULL,'2027-01-02 11:02:53.299941');
INSERT INTO "tasks" VALUES(22,'cxeeZI-oJVXw2rsjeMf4Wg',3,NULL,'practice',NULL,NULL,'pooling',2,'{"op":"pool2d","input":[[[7,7,3,8,8,4],[4,7,9,7,8,6],[1,7,5,4,2,2],[6,7,9,4,4,8]]],"mode":"max","size":2,"stride":null,"padding":0,"dilation":1,"ceil_mode":false,"count_include_pad":true}','chw',NULL,2,0,0,0,1.0,'max-avg-swapped',NULL,NULL,NULL,'2027-01-02 11:02:53.303898');
INSERT INTO "tasks" VALUES(23,'yb5iLllVzayWWlO6ypc3xw',3,NULL,'practice',NULL,NULL,'pooling',3,'{"op":"pool2d","input":[[[6,-19,-16,15,11],[4,-12,-7,2,12],[18,-14,-12,-18,-17],[16,8,8,5,-16],[-4,15,19,-13,2]]],"mode":"max","size":3,"stride":2,"padding":0,"dilation":1,"ceil_mode":false,"count_include_pad":true}','chw',NULL,2,0,0,0,1.0,'max-avg-swapped',NULL,NULL,NULL,'2027-01-02 11:02:53.306445');
INSERT INTO "tasks" VALUES(24,'MzkK2vgNzgiXfFXc5v0EZA',3,NULL,'practice',NULL,NULL,'conv2d',1,'{"op":"conv2d","input":[[[4,3,2,3],[2,3,3,4],[0,1,4,0],[2,3,3,3]]],"kernel":[[[[2,1],[-1,1]]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false}','chw',NULL,2,0,0,0,1.0,'unwanted-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.308984');
INSERT INTO "tasks" VALUES(25,'VNmdUQk5SLq8isFf0bviHQ',3,NULL,'practice',NULL,NULL,'conv2d',2,'{"op":"conv2d","input":[[[4,1,0,0],[1,3,3,0],[4,0,3,3],[2,1,1,2]]],"kernel":[[[[-1,0,-1],[-1,-2,0],[1,0,1]]]],"bias":[8],"stride":2,"padding":1,"dilation":1,"groups":1,"flip":false,"relu":true}','chw',NULL,2,0,0,0,1.0,'unwanted-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.312948');
INSERT INTO "tasks" VALUES(26,'KN2mNhPC1gpPur369mc2FA',3,NULL,'practice',NULL,NULL,'conv2d',3,'{"op":"conv2d","input":[[[1,0,3],[2,0,3],[3,3,0]],[[2,0,3],[2,0,2],[0,3,2]]],"kernel":[[[[-2,-1],[2,-1]],[[1,-2],[2,-2]]]],"bias":[7],"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":true}','chw',NULL,2,0,0,0,1.0,'unwanted-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.315974');
INSERT INTO "tasks" VALUES(27,'iyPs6CAU2EPKTpMujMtjjQ',3,NULL,'practice',NULL,NULL,'output-shape',1,'{"op":"network","input":[3,20,20],"layers":["Conv2d(3, 12, kernel_size=3)"]}','chw',NULL,2,0,0,0,1.0,'depth-kept',NULL,NULL,NULL,'2027-01-02 11:02:53.318578');
INSERT INTO "tasks" VALUES(28,'mB57cIYiomAyGZcagIAmWg',3,NULL,'practice',NULL,NULL,'output-shape',2,'{"op":"network","input":[4,32,32],"layers":["Conv2d(4, 16, kernel_size=3, stride=2, padding=1)"]}','chw',NULL,2,0,0,0,1.0,'missing-plus-one padding-ignored',NULL,NULL,NULL,'2027-01-02 11:02:53.320538');
INSERT INTO "tasks" VALUES(29,'o4_M5HsvKAAjy-4Q3xagtg',3,NULL,'practice',NULL,NULL,'output-shape',3,'{"op":"network","input":[8,28,36],"layers":["Conv2d(8, 10, kernel_size=(1, 7), stride=(1, 2), padding=(0, 1))"]}','chw',NULL,2,0,0,0,1.0,'padding-ignored',NULL,NULL,NULL,'2027-01-02 11:02:53.322739');
INSERT INTO "tasks" VALUES(30,'J0VAi_sfkMOAv3wbU-aZuA',3,NULL,'practice',NULL,NULL,'parameters',1,'{"op":"network","input":[3,28,28],"layers":["Conv2d(3, 64, kernel_size=3)"]}','chw',NULL,2,0,0,0,1.0,'no-bias',NULL,NULL,NULL,'2027-01-02 11:02:53.324591');
INSERT INTO "tasks" VALUES(31,'u6IwQGtBp6LHxBtpBlUFGw',3,NULL,'practice',NULL,NULL,'parameters',2,'{"op":"network","input":[8,14,14],"layers":["Conv2d(8, 16, kernel_size=5, bias=False)"]}','chw',NULL,2,0,0,0,1.0,'unwanted-bias',NULL,NULL,NULL,'2027-01-02 11:02:53.326532');
INSERT INTO "tasks" VALUES(32,'z7OI47b3YiIep-vK287ugw',3,NULL,'practice',NULL,NULL,'parameters',3,'{"op":"network","input":[64,14,14],"layers":["Conv2d(64, 8, kernel_size=3, groups=2)"]}','chw',NULL,2,0,0,0,1.0,'no-bias',NULL,NULL,NULL,'2027-01-02 11:02:53.328382');
INSERT INTO "tasks" VALUES(33,'qGUQ3PtkV6SVowGHBTVOoQ',3,NULL,'practice',NULL,NULL,'concepts',1,'{"item":"depth-follows-input","numbers":[16,5],"order":[3,2,0,1]}','chw',NULL,2,0,0,0,1.0,'setting-misjudged',NULL,NULL,NULL,'2027-01-02 11:02:53.330599');
INSERT INTO "tasks" VALUES(34,'siAKT4m1E3LKZXlriIT9ng',3,NULL,'practice',NULL,NULL,'concepts',2,'{"item":"complex-cells","numbers":[],"order":[1,3,0,2]}','chw',NULL,2,0,0,0,1.0,'cortex-findings-mixed',NULL,NULL,NULL,'2027-01-02 11:02:53.332181');
INSERT INTO "tasks" VALUES(35,'Jp-4sDL5rBRcbTto7yIeVg',3,NULL,'practice',NULL,NULL,'concepts',3,'{"item":"shuffled-pixels","numbers":[],"order":[3,1,2,0]}','chw',NULL,2,0,0,0,1.0,'invariant-for-equivariant',NULL,NULL,NULL,'2027-01-02 11:02:53.333679');
INSERT INTO "tasks" VALUES(36,'artEP6YXYVEMQ1lpF_AGJA',3,NULL,'practice',NULL,NULL,'filter-effect',1,'{"kind":"matching","source":{"kind":"picture","forms":["cross","triangle","disc","square"],"dark_shapes":false},"effect":"emboss-down","options":["edge-down","blur","sharpen","emboss-down"],"flip":false}','chw',NULL,2,0,0,0,1.0,'weight-sum-overlooked',NULL,NULL,NULL,'2027-01-02 11:02:53.336433');
INSERT INTO "tasks" VALUES(37,'kqM0BII2XBdRHDhXCM2dZg',3,NULL,'practice',NULL,NULL,'filter-effect',2,'{"kind":"crossing","prices":{"kind":"prices","spike_day":9,"jump_day":28,"falls":true,"ripple":[-1,0,-1,0,-1,2,0,1,2,-2,2,0,2,2,2,2,-1,1,0,1,-2,-2,-1,-1,2,0,-1,2,2,0,-1,-2,1,1,-1,-2,1,2,2,2,0]}}','chw',NULL,2,0,0,0,1.0,'peak-for-edge',NULL,NULL,NULL,'2027-01-02 11:02:53.339872');
INSERT INTO "tasks" VALUES(38,'A-gPP202tj2yOxHE6tOb9A',3,NULL,'practice',NULL,NULL,'filter-effect',3,'{"kind":"flat-areas","kernel":[[0,-0.25,0],[-0.25,2,-0.25],[0,-0.25,0]],"background":200,"shapes":48,"forms":["cross","disc","square","triangle"]}','chw',NULL,1,0,0,0,1.0,NULL,NULL,NULL,NULL,'2027-01-02 11:02:53.342995');
INSERT INTO "tasks" VALUES(39,'SxW8PqpQ0VkZipfuVUqHnA',3,NULL,'practice',NULL,NULL,'weight-sharing',1,'{"input":[3,24,24],"filters":8,"kernel_size":5,"compared_with":"activations"}','chw',NULL,2,0,0,0,1.0,'missing-plus-one',NULL,NULL,NULL,'2027-01-02 11:02:53.345025');
INSERT INTO "tasks" VALUES(40,'kjyBAGHwq-k4MaQOv3sP6g',3,NULL,'practice',NULL,NULL,'weight-sharing',2,'{"input":[3,8,8],"filters":10,"kernel_size":3,"compared_with":"unshared"}','chw',NULL,2,0,0,0,1.0,'missing-plus-one',NULL,NULL,NULL,'2027-01-02 11:02:53.347065');
INSERT INTO "tasks" VALUES(41,'io3xk1156aWNFot9XyLG2w',3,NULL,'practice',NULL,NULL,'weight-sharing',3,'{"input":[3,6,6],"filters":4,"kernel_size":5,"compared_with":"dense"}','chw',NULL,2,0,0,0,1.0,'missing-plus-one',NULL,NULL,NULL,'2027-01-02 11:02:53.349085');
INSERT INTO "tasks" VALUES(42,'KPU5OBtDyrJ8lgtFqUdqLQ',3,NULL,'practice',NULL,NULL,'equivariance',1,'{"signal":[0,0,0,1,4,3,1,0],"shift":-2,"kernel":[1,-1],"stride":1,"flip":false}','chw',NULL,2,0,0,0,1.0,'invariant-for-equivariant',NULL,NULL,NULL,'2027-01-02 11:02:53.353327');
INSERT INTO "tasks" VALUES(43,'jIyLALOCKz0ZOK3uImYIyw',3,NULL,'practice',NULL,NULL,'equivariance',2,'{"signal":[0,5,0,2,9,2,2,0,6,2,2,7],"shift":-1,"kernel":null,"stride":3,"flip":false}','chw',NULL,2,0,0,0,1.0,'stride-ignored',NULL,NULL,NULL,'2027-01-02 11:02:53.357476');
INSERT INTO "tasks" VALUES(44,'EaWW1LLR91SMxUKCNES33A',3,NULL,'practice',NULL,NULL,'equivariance',3,'{"signal":[5,3,1,2,3,6,3,6,0,0],"shift":2,"kernel":[1,-1],"stride":2,"flip":false}','chw',NULL,2,0,0,0,1.0,'invariant-for-equivariant',NULL,NULL,NULL,'2027-01-02 11:02:53.359880');
INSERT INTO "tasks" VALUES(45,'m1MEq3EX2fkodXMxXsDmrQ',3,NULL,'practice',NULL,NULL,'network',1,'{"op":"network","input":[3,12,12],"layers":["Conv2d(3, 6, kernel_size=3)","ReLU()","MaxPool2d(kernel_size=2)","Flatten()","Linear(150, 5)"]}','chw',NULL,2,0,0,0,1.0,'depth-kept',NULL,NULL,NULL,'2027-01-02 11:02:53.364140');
INSERT INTO "tasks" VALUES(46,'NpQUFutmyS637otuW2NI5A',3,NULL,'practice',NULL,NULL,'network',2,'{"op":"network","input":[3,32,32],"layers":["Conv2d(3, 4, kernel_size=5)","ReLU()","MaxPool2d(kernel_size=2)","Conv2d(4, 20, kernel_size=3)","ReLU()","MaxPool2d(kernel_size=2)","Flatten()","Linear(720, 4)"]}','chw',NULL,2,0,0,0,1.0,'depth-kept',NULL,NULL,NULL,'2027-01-02 11:02:53.367748');
INSERT INTO "tasks" VALUES(47,'4ziTVT8s56shrm2OFS61Jw',3,NULL,'practice',NULL,NULL,'network',3,'{"op":"network","input":[3,30,30],"layers":["Conv2d(3, 10, kernel_size=5, stride=2, padding=1)","ReLU()","MaxPool2d(kernel_size=2)","Conv2d(10, 12, kernel_size=3)","ReLU()","Flatten()","Linear(300, 5)"]}','chw',NULL,2,0,0,0,1.0,'missing-plus-one padding-ignored',NULL,NULL,NULL,'2027-01-02 11:02:53.372527');
INSERT INTO "tasks" VALUES(48,'jKSQkddiigg7b2hVHgzTBA',3,NULL,'practice',NULL,NULL,'design-kernel',1,'{"wanted":[[[1,0,0],[1,1,0],[1,0,1]]],"unwanted":[[[0,1,0],[0,1,0],[0,1,0]]],"with_bias":false,"flip":false}','chw',NULL,2,0,0,0,1.0,'no-negative-weights',NULL,NULL,NULL,'2027-01-02 11:02:53.377656');
INSERT INTO "tasks" VALUES(49,'4HMbSrz7pO2bT4BTs_ArbQ',3,NULL,'practice',NULL,NULL,'design-kernel',2,'{"wanted":[[[1,1,1],[0,0,0],[0,0,0]],[[1,1,1],[0,1,0],[0,0,1]]],"unwanted":[[[1,1,1],[1,0,0],[1,0,0]],[[1,0,1],[1,1,0],[1,0,0]]],"with_bias":false,"flip":false}','chw',NULL,2,0,0,0,1.0,'no-negative-weights',NULL,NULL,NULL,'2027-01-02 11:02:53.382185');
INSERT INTO "tasks" VALUES(50,'UNBzMS7ZgVuIvSRz-LSGag',3,NULL,'practice',NULL,NULL,'design-kernel',3,'{"wanted":[[[0,1,1],[0,1,1],[0,1,1]],[[0,0,1],[0,0,1],[1,1,1]]],"unwanted":[[[1,0,1],[0,1,1],[0,0,1]],[[0,1,0],[0,1,0],[0,0,1]],[[0,0,1],[0,0,1],[0,1,0]]],"with_bias":true,"flip":false}','chw',NULL,2,0,0,0,1.0,'no-bias',NULL,NULL,NULL,'2027-01-02 11:02:53.384797');
INSERT INTO "tasks" VALUES(51,'-M637GLxFAI4_-_Kaiq-xg',3,NULL,'practice',NULL,NULL,'design-layer',1,'{"input":[2,28,28],"target":[6,28,28],"kernel_size":9,"stride":1,"padding":null,"max_parameters":null}','chw',NULL,2,0,0,0,1.0,'depth-kept',NULL,NULL,NULL,'2027-01-02 11:02:53.388075');
INSERT INTO "tasks" VALUES(52,'VflHAElWLTF7XN74Y8tpzg',3,NULL,'practice',NULL,NULL,'design-layer',2,'{"input":[3,23,23],"target":[40,12,12],"kernel_size":11,"stride":null,"padding":null,"max_parameters":null}','chw',NULL,2,0,0,0,1.0,'depth-kept',NULL,NULL,NULL,'2027-01-02 11:02:53.390374');
INSERT INTO "tasks" VALUES(53,'clPWxZdSkUE9nc3vCYoV9Q',3,NULL,'practice',NULL,NULL,'design-layer',3,'{"input":[3,42,42],"target":[30,12,12],"kernel_size":null,"stride":null,"padding":0,"max_parameters":4500}','chw',NULL,2,0,0,0,1.0,'depth-kept',NULL,NULL,NULL,'2027-01-02 11:02:53.392842');
INSERT INTO "tasks" VALUES(54,'8s7cyIi4jJsKlSsgmbPT2Q',3,NULL,'practice',NULL,NULL,'receptive-field',1,'{"op":"network","input":[16,48,48],"layers":["Conv2d(16, 16, kernel_size=3)","Conv2d(16, 16, kernel_size=3)","Conv2d(16, 16, kernel_size=3)","Conv2d(16, 16, kernel_size=3)"]}','chw',NULL,2,0,0,0,1.0,'field-does-not-grow',NULL,NULL,NULL,'2027-01-02 11:02:53.396003');
INSERT INTO "tasks" VALUES(55,'qiAIT39RgzMU1otBEhIkxw',3,NULL,'practice',NULL,NULL,'receptive-field',2,'{"op":"network","input":[32,128,128],"layers":["Conv2d(32, 32, kernel_size=3, stride=2)","MaxPool2d(kernel_size=2)","Conv2d(32, 32, kernel_size=5)","MaxPool2d(kernel_size=2)","Conv2d(32, 32, kernel_size=3)"]}','chw',NULL,2,0,0,0,1.0,'field-does-not-grow',NULL,NULL,NULL,'2027-01-02 11:02:53.398231');
INSERT INTO "tasks" VALUES(56,'pH6mpRnzp8fY_POK1zvLVQ',3,NULL,'practice',NULL,NULL,'receptive-field',3,'{"op":"network","input":[32,96,96],"layers":["Conv2d(32, 32, kernel_size=3)","Conv2d(32, 32, kernel_size=5, stride=2)","Conv2d(32, 32, kernel_size=3, dilation=2)","Conv2d(32, 32, kernel_size=3, dilation=3)"]}','chw',NULL,2,0,0,0,1.0,'field-does-not-grow',NULL,NULL,NULL,'2027-01-02 11:02:53.400484');
INSERT INTO "tasks" VALUES(57,'8ZX2apZP21q4scz2RgsALw',3,NULL,'practice',NULL,NULL,'tensor-shapes',1,'{"batch":2,"input":[4,20,40],"layer":"Conv2d(4, 12, kernel_size=7)","input_as":"tensor"}','chw',NULL,2,0,0,0,1.0,'channels-last',NULL,NULL,NULL,'2027-01-02 11:02:53.402859');
INSERT INTO "tasks" VALUES(58,'gBDySM_YFXksDnX7xKkC2A',3,NULL,'practice',NULL,NULL,'tensor-shapes',2,'{"batch":25,"input":[1,365],"layer":"Conv1d(1, 32, kernel_size=7)","input_as":"words"}','chw',NULL,2,0,0,0,1.0,'channels-last',NULL,NULL,NULL,'2027-01-02 11:02:53.404909');
INSERT INTO "tasks" VALUES(59,'eYCZbgV1o8CY7EJ2NZalRA',3,NULL,'practice',NULL,NULL,'tensor-shapes',3,'{"batch":10,"input":[12,40,28],"layer":"Conv2d(12, 48, kernel_size=7, groups=12)","input_as":"channels_last"}','chw',NULL,2,0,0,0,1.0,'channels-last',NULL,NULL,NULL,'2027-01-02 11:02:53.406994');
INSERT INTO "tasks" VALUES(60,'TOfrWgJrJUydFKSgmpSLxg',3,NULL,'practice',NULL,NULL,'debug-network',1,'{"op":"network","input":[3,10,10],"layers":["Conv2d(3, 10, kernel_size=3)","ReLU()","MaxPool2d(kernel_size=2)","Flatten()","Linear(250, 32)","ReLU()","Linear(32, 10)"]}','chw',NULL,2,0,0,0,1.0,'flatten-channels-only',NULL,NULL,NULL,'2027-01-02 11:02:53.409910');
INSERT INTO "tasks" VALUES(61,'SJxS57zbe0XcKuy-g3dNbA',3,NULL,'practice',NULL,NULL,'debug-network',2,'{"op":"network","input":[3,22,22],"layers":["Conv2d(3, 12, kernel_size=3)","ReLU()","MaxPool2d(kernel_size=2)","Conv2d(12, 24, kernel_size=5)","ReLU()","MaxPool2d(kernel_size=2)","Linear(24, 50)","ReLU()","Linear(50, 2)"]}','chw',NULL,2,0,0,0,1.0,'flatten-forgotten',NULL,NULL,NULL,'2027-01-02 11:02:53.413590');
INSERT INTO "tasks" VALUES(62,'-65TLiLHqqWZWN_p9NAEow',3,NULL,'practice',NULL,NULL,'debug-network',3,'{"op":"network","input":[3,19,19],"layers":["Conv2d(3, 6, kernel_size=3)","ReLU()","MaxPool2d(kernel_size=2)","Conv2d(6, 12, kernel_size=3)","ReLU()","MaxPool2d(kernel_size=2)","Conv2d(12, 24, kernel_size=5)","ReLU()","Flatten()","Linear(216, 10)"]}','chw',NULL,2,0,0,0,1.0,'repair-breaks-later',NULL,NULL,NULL,'2027-01-02 11:02:53.418243');
INSERT INTO "tasks" VALUES(63,'d3oKwswmbTnpDaWG61Ehtw',3,NULL,'practice',NULL,NULL,'kernel-algebra',1,'{"kind":"unsharp","weights":[6,8,6],"amount":null}','chw',NULL,2,0,0,0,1.0,'divided-by-length',NULL,NULL,NULL,'2027-01-02 11:02:53.424176');
INSERT INTO "tasks" VALUES(64,'WgTee8CCVP7vLSoCHTN5aA',3,NULL,'practice',NULL,NULL,'kernel-algebra',2,'{"kind":"cascade","first":[3,1],"second":[-1,2,2],"signal":null,"flip":false}','chw',NULL,2,0,0,0,1.0,'kernels-correlated',NULL,NULL,NULL,'2027-01-02 11:02:53.427406');
INSERT INTO "tasks" VALUES(65,'rUKcURLXWXF7S2ZxTke3Ng',3,NULL,'practice',NULL,NULL,'kernel-algebra',3,'{"kind":"cascade","first":[3,6,3],"second":[1,-1],"signal":[4,6,0,5,6,2,4],"flip":true}','chw',NULL,2,0,0,0,1.0,'kernels-correlated',NULL,NULL,NULL,'2027-01-02 11:02:53.429299');
INSERT INTO "tasks" VALUES(66,'H3SJP-ru0o_uem_eJgq7Xw',3,NULL,'practice',NULL,NULL,'conv-matrix',1,'{"op":"conv1d","input":[[6,5,1,4,2]],"kernel":[[[1,-3,3]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false,"larger":null}','chw',NULL,2,0,0,0,1.0,'unwanted-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.433057');
INSERT INTO "tasks" VALUES(67,'4x0b8ggHWQQ_KMOUB99Zuw',3,NULL,'practice',NULL,NULL,'conv-matrix',2,'{"op":"conv1d","input":[[2,6,1,7,5,4,3]],"kernel":[[[-1,-1,4]]],"bias":null,"stride":2,"padding":0,"dilation":1,"groups":1,"flip":true,"relu":false,"larger":null}','chw',NULL,2,0,0,0,1.0,'no-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.435735');
INSERT INTO "tasks" VALUES(68,'6p3cIPtwToTrMjXEEcx4wA',3,NULL,'practice',NULL,NULL,'conv-matrix',3,'{"op":"conv2d","input":[[[1,2,2],[1,4,2],[2,4,3]]],"kernel":[[[[1,-3],[-2,-1]]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false,"larger":{"image":8,"kernel":3}}','chw',NULL,2,0,0,0,1.0,'unwanted-flip',NULL,NULL,NULL,'2027-01-02 11:02:53.438688');
INSERT INTO "tasks" VALUES(69,'2OZTQQgnzmEx_YmO9nBzGw',3,NULL,'practice',NULL,NULL,'fourier',1,'{"kind":"gains","kernel":[-0.5,1.25,0.25],"amplitudes":[8,2],"flip":true}','chw',NULL,2,0,0,0,1.0,'gains-swapped',NULL,NULL,NULL,'2027-01-02 11:02:53.442309');
INSERT INTO "tasks" VALUES(70,'bydE145g1I6OHA8-wCYtEw',3,NULL,'practice',NULL,NULL,'fourier',2,'{"kind":"gains","kernel":[0.5,3,5,3,0.5],"amplitudes":[4,4,2],"flip":true}','chw',NULL,2,0,0,0,1.0,'gains-swapped',NULL,NULL,NULL,'2027-01-02 11:02:53.444930');
INSERT INTO "tasks" VALUES(71,'MnYAlFKrcUtYQe0QyvCJmQ',3,NULL,'practice',NULL,NULL,'fourier',3,'{"kind":"spectra","signal":[2,0,1,2],"kernel":[1,2,0,0],"flip":true}','chw',NULL,2,0,0,0,1.0,'i-squared-positive',NULL,NULL,NULL,'2027-01-02 11:02:53.449039');
INSERT INTO "tasks" VALUES(72,'fvPn1SCMNn5ZZ-gTkskHug',3,NULL,'practice',NULL,NULL,'backprop',1,'{"input":[-1,-5,8,3,9,4,5,7],"target":[-3,6,7,10],"pooling":"max","kernel":null,"flip":false,"rate":null}','chw',NULL,2,0,0,0,1.0,'error-sign',NULL,NULL,NULL,'2027-01-02 11:02:53.452887');
INSERT INTO "tasks" VALUES(73,'cVoM5uhVKGTD2ulP1qQNyg',3,NULL,'practice',NULL,NULL,'backprop',2,'{"input":[0,2,2,0,2],"target":[5,3,5],"pooling":null,"kernel":[1,1,2],"flip":false,"rate":null}','chw',NULL,2,0,0,0,1.0,'error-sign',NULL,NULL,NULL,'2027-01-02 11:02:53.456502');
INSERT INTO "tasks" VALUES(74,'zzYxaOiogujDBi7Liis2tg',3,NULL,'practice',NULL,NULL,'backprop',3,'{"input":[[0,2,2],[3,0,1],[0,0,1]],"target":[[-1,5],[-4,5]],"pooling":null,"kernel":[[-1,2],[-1,2]],"flip":false,"rate":0.1}','chw',NULL,2,0,0,0,1.0,'error-sign',NULL,NULL,NULL,'2027-01-02 11:02:53.459680');
CREATE TABLE worksheets (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	person_id INTEGER NOT NULL, 
	course_id INTEGER, 
	title VARCHAR NOT NULL, 
	task_count INTEGER NOT NULL, 
	variant_count INTEGER NOT NULL, 
	draft TEXT NOT NULL, 
	numbers TEXT, 
	revision INTEGER NOT NULL, 
	dealt_revision INTEGER NOT NULL, 
	distinct_variants INTEGER, 
	with_codes BOOLEAN NOT NULL, 
	released BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	expires_at DATETIME, 
	CONSTRAINT fk_worksheets_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT fk_worksheets_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE SET NULL
);
INSERT INTO "worksheets" VALUES(1,1,NULL,'Confidential homework sheet',2,1,'{"plan":{"slots":[{"family":"conv1d","level":1,"count":2,"points":null,"exposing":null,"givens":null}],"title":"Confidential homework sheet","instructions":"","lang":"en","conventions":{"flip":null,"axes":"chw"},"paper":"a4","variants":1,"students":[]},"tasks":[{"family":"conv1d","givens":{"op":"conv1d","input":[[2,2,5,1,3,0,1]],"kernel":[[[1,1,-1]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false},"level":1,"points":1,"exposing":null,"own":false},{"family":"conv1d","givens":{"op":"conv1d","input":[[2,0,5,2,5,4]],"kernel":[[[1,1,2]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false},"level":1,"points":1,"exposing":null,"own":false}]}','{"version":1,"plan":{"slots":[{"family":"conv1d","level":1,"count":2,"points":null,"exposing":null,"givens":null}],"title":"Confidential homework sheet","instructions":"","lang":"en","conventions":{"flip":null,"axes":"chw"},"paper":"a4","variants":1,"students":[]},"variants":[{"code":"A","tasks":[{"family":"conv1d","givens":{"op":"conv1d","input":[[2,2,5,1,3,0,1]],"kernel":[[[1,1,-1]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false},"level":1,"points":1,"exposing":null,"own":false},{"family":"conv1d","givens":{"op":"conv1d","input":[[2,0,5,2,5,4]],"kernel":[[[1,1,2]]],"bias":null,"stride":1,"padding":0,"dilation":1,"groups":1,"flip":false,"relu":false},"level":1,"points":1,"exposing":null,"own":false}],"student":null,"link":null}]}',1,1,1,0,0,'2027-01-02 11:02:53.071267',NULL);
CREATE INDEX ix_people_expires_at ON people (expires_at);
CREATE INDEX ix_ended_sign_ins_expires_at ON ended_sign_ins (expires_at);
CREATE INDEX ix_jobs_state_kind_run_at ON jobs (state, kind, run_at);
CREATE INDEX ix_tallies_expires_at ON tallies (expires_at);
CREATE INDEX ix_one_time_links_person_id ON one_time_links (person_id);
CREATE INDEX ix_one_time_links_issuer_id ON one_time_links (issuer_id);
CREATE INDEX ix_one_time_links_expires_at ON one_time_links (expires_at);
CREATE INDEX ix_members_person_id ON members (person_id);
CREATE INDEX ix_api_callers_person_id ON api_callers (person_id);
CREATE INDEX ix_api_callers_course_id ON api_callers (course_id);
CREATE INDEX ix_assignments_course_id ON assignments (course_id);
CREATE INDEX ix_worksheets_person_id ON worksheets (person_id);
CREATE INDEX ix_worksheets_expires_at ON worksheets (expires_at);
CREATE INDEX ix_worksheets_course_id ON worksheets (course_id);
CREATE INDEX ix_api_tokens_caller_id ON api_tokens (caller_id);
CREATE INDEX ix_api_replies_expires_at ON api_replies (expires_at);
CREATE INDEX ix_slots_assignment_id ON slots (assignment_id);
CREATE INDEX ix_extensions_member_id ON extensions (member_id);
CREATE INDEX ix_overrides_member_id ON overrides (member_id);
CREATE INDEX ix_changes_teacher_id ON changes (teacher_id);
CREATE INDEX ix_changes_assignment_id ON changes (assignment_id);
CREATE INDEX ix_changes_member_id ON changes (member_id);
CREATE INDEX ix_regrades_assignment_id ON regrades (assignment_id);
CREATE INDEX ix_forfeits_mark ON forfeits (mark);
CREATE INDEX ix_lms_links_assignment_id ON lms_links (assignment_id);
CREATE INDEX ix_lms_picks_key ON lms_picks ("key");
CREATE INDEX ix_lms_selections_person_id ON lms_selections (person_id);
CREATE INDEX ix_lms_selections_course_id ON lms_selections (course_id);
CREATE INDEX ix_exports_expires_at ON exports (expires_at);
CREATE INDEX ix_exports_worksheet_id ON exports (worksheet_id);
CREATE INDEX ix_lms_grades_member_id ON lms_grades (member_id);
CREATE INDEX ix_lms_grades_link_id_due_at ON lms_grades (link_id, due_at);
CREATE INDEX ix_tasks_assignment_id_person_id_slot_id_score ON tasks (assignment_id, person_id, slot_id, score);
CREATE INDEX ix_tasks_person_id_id ON tasks (person_id, id);
CREATE INDEX ix_tasks_dashboard ON tasks (course_id, person_id, family, purpose, slot_id, score, mistakes);
CREATE INDEX ix_paper_tasks_code_id ON paper_tasks (code_id);
CREATE INDEX ix_findings_attempt_id ON findings (attempt_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('worksheets',1);
INSERT INTO "sqlite_sequence" VALUES('exports',1);
COMMIT;
