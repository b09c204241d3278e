CREATE SCHEMA millrace_store;
CREATE TABLE millrace_store.changes (
    id bigint NOT NULL,
    made_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    author text NOT NULL,
    resource text NOT NULL,
    name text NOT NULL,
    action text NOT NULL,
    before json,
    after json
);
ALTER TABLE millrace_store.changes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME millrace_store.changes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE millrace_store.connections (
    id text NOT NULL,
    name text COLLATE pg_catalog."C",
    type text NOT NULL,
    visible json NOT NULL,
    sealed bytea NOT NULL,
    deleted boolean NOT NULL,
    revision bigint NOT NULL
);
CREATE TABLE millrace_store.connector_calls (
    id text NOT NULL,
    address text NOT NULL,
    question bytea NOT NULL,
    asked_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    taken boolean DEFAULT false NOT NULL,
    answer bytea
);
CREATE TABLE millrace_store.connector_types (
    kind text NOT NULL,
    type text NOT NULL,
    app text NOT NULL,
    id text NOT NULL,
    description json NOT NULL,
    revision bigint NOT NULL
);
CREATE TABLE millrace_store.copy_requests (
    listener_id text NOT NULL,
    id bigint NOT NULL,
    generation integer NOT NULL,
    request json NOT NULL
);
CREATE TABLE millrace_store.dead_letters (
    listener_id text NOT NULL,
    id bigint NOT NULL,
    generation integer NOT NULL,
    "position" text NOT NULL,
    op text NOT NULL,
    source_table json NOT NULL,
    problem json NOT NULL,
    change bytea NOT NULL,
    copier_id text,
    copier_token bigint,
    saved_at timestamp with time zone DEFAULT now() NOT NULL,
    request bigint,
    request_generation integer
);
ALTER TABLE millrace_store.dead_letters ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME millrace_store.dead_letters_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE millrace_store.holders (
    id text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    role text
);
CREATE TABLE millrace_store.jobs (
    id bigint NOT NULL,
    listener_id text NOT NULL,
    listener_name text NOT NULL,
    generation integer NOT NULL,
    kind text NOT NULL,
    job_order json,
    asked json NOT NULL,
    author text NOT NULL,
    state text DEFAULT 'Running'::text NOT NULL,
    progress json,
    result json,
    problem json,
    request bigint,
    holder_id text,
    held_until timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    ended_at timestamp with time zone
);
ALTER TABLE millrace_store.jobs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME millrace_store.jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE millrace_store.leases (
    id text NOT NULL,
    spec json NOT NULL,
    spec_revision bigint NOT NULL,
    connection_ids text[] NOT NULL,
    holder_id text,
    token bigint NOT NULL,
    checkpoint json,
    status json
);
CREATE TABLE millrace_store.ledgers (
    pump_id text NOT NULL,
    id text NOT NULL,
    number bigint NOT NULL,
    body json NOT NULL
);
ALTER TABLE millrace_store.ledgers ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME millrace_store.ledgers_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE millrace_store.listeners (
    id text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    generation integer NOT NULL,
    generation_cause json,
    replay json,
    source_type text NOT NULL,
    connection_id text NOT NULL,
    topic json NOT NULL,
    constants json NOT NULL,
    sync_name text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    active boolean NOT NULL,
    started boolean NOT NULL,
    problem json,
    auto_offset_reset text,
    route text NOT NULL,
    heartbeat_interval_ms integer NOT NULL,
    heartbeat_topic json,
    capture_id text,
    topic_id text,
    ordering text,
    layout json,
    revision bigint NOT NULL,
    last_gap json,
    last_gap_at timestamp with time zone,
    latest_request bigint DEFAULT 0 NOT NULL,
    latest_request_generation integer
);
CREATE TABLE millrace_store.migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);
CREATE SEQUENCE millrace_store.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE millrace_store.migrations_id_seq OWNED BY millrace_store.migrations.id;
CREATE TABLE millrace_store.sign_ins (
    hash text NOT NULL,
    owner text NOT NULL,
    kind text NOT NULL,
    proof text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE millrace_store.store (
    id text NOT NULL,
    revision bigint NOT NULL,
    key_proof bytea NOT NULL
);
CREATE TABLE millrace_store.syncs (
    name text NOT NULL COLLATE pg_catalog."C",
    destination_type text NOT NULL,
    connection_id text NOT NULL,
    destination json NOT NULL,
    sweep boolean NOT NULL,
    triggers text NOT NULL,
    rules json NOT NULL,
    paused boolean NOT NULL,
    lookup json,
    has_secrets boolean NOT NULL,
    sealed bytea,
    revision bigint NOT NULL
);
CREATE UNLOGGED TABLE millrace_store.tails (
    listener_id text NOT NULL,
    watch_id text NOT NULL,
    watched_until timestamp with time zone NOT NULL,
    version text,
    sealed bytea
);
CREATE TABLE millrace_store.tokens (
    name text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL,
    hash text NOT NULL
);
CREATE TABLE millrace_store.topics (
    id text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    size text NOT NULL,
    revision bigint NOT NULL
);
ALTER TABLE ONLY millrace_store.migrations ALTER COLUMN id SET DEFAULT nextval('millrace_store.migrations_id_seq'::regclass);
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-04 19:22:53.450556+00', 'admin', 'connection', 'shop', 'create', NULL, '{"name":"shop","type":"postgres","url":"postgres://postgres@127.0.0.1:13059/test_af3fc4387967"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-04 19:22:53.496821+00', 'admin', 'connection', 'warehouse', 'create', NULL, '{"name":"warehouse","type":"postgres","url":"postgres://postgres@127.0.0.1:13059/test_bb50b7db9eb6"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-04 19:22:53.654164+00', 'admin', 'connection', 'mongo', 'create', NULL, '{"name":"mongo","type":"mongodb","url":"mongodb://root@127.0.0.1:12102/?directConnection=true"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-04 19:22:53.75466+00', 'admin', 'connection', 'broker', 'create', NULL, '{"name":"broker","type":"kafka","bootstrapServers":"127.0.0.1:17584"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (5, '2027-01-04 19:22:54.032682+00', 'admin', 'connection', 'org', 'create', NULL, '{"name":"org","type":"salesforce","instanceAuthUrl":"http://127.0.0.1:44821/services/oauth2/token","grantType":"client_credentials"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (6, '2027-01-04 19:22:54.138574+00', 'admin', 'connection', 'receiver', 'create', NULL, '{"name":"receiver","type":"http","headers":{},"url":"http://127.0.0.1:37659"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (7, '2027-01-04 19:22:54.192613+00', 'admin', 'topic', 'wide', 'create', NULL, '{"name":"wide","size":"Medium"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (8, '2027-01-04 19:22:54.239364+00', 'admin', 'token', 'reader', 'create', NULL, '{"name":"reader","role":"viewer"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (9, '2027-01-04 19:22:54.312312+00', 'admin', 'sync', 'orders', 'create', NULL, '{"name":"orders","destination":{"type":"postgres","connection":"warehouse","table":"orders","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (10, '2027-01-04 19:22:54.525854+00', 'admin', 'listener', 'orders', 'create', NULL, '{"name":"orders","eventConnectorType":"postgres-cdc","connectionAttributes":{"connection":"shop"},"topic":{"tables":[{"name":"orders","mask":{"email":"hash"}}]},"constants":{},"dataSyncConfig":"orders","status":"Enabled","active":true,"route":"cluster","heartbeat":{"intervalMs":10000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (11, '2027-01-04 19:22:54.660123+00', 'admin', 'sync', 'spread', 'create', NULL, '{"name":"spread","destination":{"type":"postgres","connection":"warehouse","table":"spread","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (12, '2027-01-04 19:22:54.909375+00', 'admin', 'listener', 'spread', 'create', NULL, '{"name":"spread","eventConnectorType":"postgres-cdc","connectionAttributes":{"connection":"shop"},"topic":{"table":"spread"},"constants":{},"dataSyncConfig":"spread","assignedTopic":"wide","ordering":"key","status":"Enabled","active":true,"route":"cluster","heartbeat":{"intervalMs":10000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (13, '2027-01-04 19:22:54.998989+00', 'admin', 'sync', 'direct', 'create', NULL, '{"name":"direct","destination":{"type":"postgres","connection":"warehouse","table":"direct","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (14, '2027-01-04 19:22:55.272556+00', 'admin', 'listener', 'direct', 'create', NULL, '{"name":"direct","eventConnectorType":"postgres-cdc","connectionAttributes":{"connection":"shop"},"topic":{"table":"direct"},"constants":{},"dataSyncConfig":"direct","status":"Enabled","active":true,"route":"direct","heartbeat":{"intervalMs":10000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (15, '2027-01-04 19:22:55.502083+00', 'admin', 'sync', 'hooked', 'create', NULL, '{"name":"hooked","destination":{"type":"http","connection":"receiver"},"paused":false}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (16, '2027-01-04 19:22:55.764532+00', 'admin', 'listener', 'hooked', 'create', NULL, '{"name":"hooked","eventConnectorType":"postgres-cdc","connectionAttributes":{"connection":"shop"},"topic":{"table":"hooked","filter":"[id] > 0","messageKeyExpression":"[id]"},"constants":{},"dataSyncConfig":"hooked","status":"Enabled","active":true,"route":"cluster","heartbeat":{"intervalMs":10000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (17, '2027-01-04 19:22:55.887496+00', 'admin', 'sync', 'polled', 'create', NULL, '{"name":"polled","destination":{"type":"postgres","connection":"warehouse","table":"polled","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (18, '2027-01-04 19:22:56.253586+00', 'admin', 'listener', 'polled', 'create', NULL, '{"name":"polled","eventConnectorType":"polling","connectionAttributes":{"connection":"shop"},"topic":{"cursorConfiguration":{"fromClause":"polled","cursorColumn":"id"},"delay":0.2},"constants":{},"dataSyncConfig":"polled","status":"Enabled","active":true,"route":"direct","heartbeat":{"intervalMs":1000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (19, '2027-01-04 19:22:56.333871+00', 'admin', 'sync', 'documents', 'create', NULL, '{"name":"documents","destination":{"type":"postgres","connection":"warehouse","table":"documents","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (20, '2027-01-04 19:22:56.699958+00', 'admin', 'listener', 'documents', 'create', NULL, '{"name":"documents","eventConnectorType":"mongodb","connectionAttributes":{"connection":"mongo"},"topic":{"database":"sample2","collection":"documents"},"constants":{},"dataSyncConfig":"documents","status":"Enabled","active":true,"route":"direct","heartbeat":{"intervalMs":1000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (21, '2027-01-04 19:22:56.799524+00', 'admin', 'sync', 'messages', 'create', NULL, '{"name":"messages","destination":{"type":"postgres","connection":"warehouse","table":"messages","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (22, '2027-01-04 19:22:57.018851+00', 'admin', 'listener', 'messages', 'create', NULL, '{"name":"messages","eventConnectorType":"kafka","connectionAttributes":{"connection":"broker"},"topic":{"topicName":"sample2-messages"},"constants":{},"dataSyncConfig":"messages","status":"Enabled","active":true,"route":"cluster","heartbeat":{"intervalMs":1000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (23, '2027-01-04 19:22:57.081606+00', 'admin', 'sync', 'events', 'create', NULL, '{"name":"events","destination":{"type":"postgres","connection":"warehouse","table":"events","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (24, '2027-01-04 19:22:57.763571+00', 'admin', 'listener', 'events', 'create', NULL, '{"name":"events","eventConnectorType":"salesforce-platform-event","connectionAttributes":{"connection":"org"},"topic":{"name":"Order__e"},"constants":{},"dataSyncConfig":"events","status":"Enabled","active":true,"route":"cluster","heartbeat":{"intervalMs":1000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (25, '2027-01-04 19:23:01.301929+00', 'admin', 'listener', 'orders', 'verify', NULL, '{"job":"1","repair":false,"tables":null}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (26, '2027-01-04 19:23:02.238935+00', 'admin', 'listener', 'direct', 'backfill', NULL, '{"job":"2","tables":null}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (27, '2027-01-04 19:23:03.128944+00', 'admin', 'sync', 'spread', 'update', '{"name":"spread","destination":{"type":"postgres","connection":"warehouse","table":"spread","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}', '{"name":"spread","destination":{"type":"postgres","connection":"warehouse","table":"spread","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":true,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.connections VALUES ('399c7575f7db', 'shop', 'postgres', '{"url":"postgres://postgres@127.0.0.1:13059/test_af3fc4387967"}', '\x580a290e8087e3b3dfeac45ec76e2e7f000e0174847a1bf688cf6555ac10d5a7c95d700317c73cbbbdae6ead2ec40efa21eda63ea5ccc01f4c813547457645627c35a6305e15958f0c4d4c8bc357dfb788b834bc4334c22898c9b8ffbf982971612fc1bf3ca7c083d454bf9306c95cf06048781bffa7ce4e0cc94da1cb7aa4ef3090952ae003303990dcf4bb', false, 3);
INSERT INTO millrace_store.connections VALUES ('d43dc91fdf16', 'warehouse', 'postgres', '{"url":"postgres://postgres@127.0.0.1:13059/test_bb50b7db9eb6"}', '\x2fdd97e38a241aebe2c9252e4604470d20a84f093d665ff112d763f768bbbc39f15188d2c6f2fa81c7f23fc468eab847459c8537a73007c907b034bc8119980fa493f57789f7b47e7ee3e6a86d263cd7885c70c8bc592945e7d658ee2e16309cdbb1af8aba56d4aa034487bde2522180b18c20aab233255cf6eda51f5513323a3eaee2da0b3b6d3e33dfada8', false, 4);
INSERT INTO millrace_store.connections VALUES ('6679112308c9', 'mongo', 'mongodb', '{"url":"mongodb://root@127.0.0.1:12102/?directConnection=true"}', '\xed73808118dfc4a700dfee904a2daf70bb9159f1b680e44040bbc8578473711a4be644aa0d4f4bd525e1993ff9eccfec5c06b0bd4bda1c12dc7d7c6bf3f9daf13d23fe28ab0d8ccc273252a6ccafec34bbad9d4d3156a412ab82568e84d680cd1d11c36210e1a068757a126d749b52bbafe302b171c88f067a2812d250312cd9837432d77ba949ca44ee1f1b', false, 5);
INSERT INTO millrace_store.connections VALUES ('fef102942554', 'broker', 'kafka', '{"bootstrapServers":"127.0.0.1:17584"}', '\x69afec96f0910293fed5030e17c6b68355ebae0d8eb7dcad6e2de59c82d1b050cc19127ed728e3bf0f37f3f43cb42edc62c321b9425c1f397b49b707deb6c4bd24b4', false, 6);
INSERT INTO millrace_store.connections VALUES ('e54c4d42e076', 'org', 'salesforce', '{"instanceAuthUrl":"http://127.0.0.1:44821/services/oauth2/token","grantType":"client_credentials"}', '\x25ca2f6e60d85b9c4f50d56b1fe4b8739e224d485fef88698040595b343a473f06d18022482857c22b9ccb50155f73301d682e02d5b7b44e0dfcfda103d6d92761a47046c5f5a15b2391eadf39a3929bb59924a3c63296c6e0de1374cf84b7b7069ca878dc47498ccf3117f2f8ddec512c227687df9966e779518d74f8de398dd7aa99d9f7b483012d58a62f267b49f5e1d26bbef1eba4f5d593a896ef0a136872b3a43212e095f7998fb4be431e7621b3c5901a4bc219269328f61666c72f3b1a7add2ba3484c5a29d67dbf6d6e33a61b61b2fb751185b59dd89cc448b5dfe90a432ee10f66f574870d1c3f44d22c8d9a5584f271a0ebcab417342849f8fc3aa4f19af85b7360d9', false, 7);
INSERT INTO millrace_store.connections VALUES ('5caba882aa2f', 'receiver', 'http', '{"headers":{},"url":"http://127.0.0.1:37659"}', '\x14247a8e37eb3dc4417adb25b1602ad2936e0e1c915e0ff1fdf44d9b1de724c32677f6cee7906636d496526428c25f72879aa71a9cfe1d956080b751d8144650cb46436dfed9704ffa84805b0bb6c8de6efe4f746dce0ce8abf1466609ed942f0917fc5ec9514405da43', false, 8);
INSERT INTO millrace_store.connector_types VALUES ('connection', 'salesforce', 'salesforce', 'f21483c609b5', '{"type":"salesforce","schema":{"type":"object","properties":{"instanceAuthUrl":{"type":"string","description":"Where to log in, such as https://example.my.salesforce.com, with or without /services/oauth2/token.","maxLength":4096,"x-secret":"url","x-aliases":["url"]},"grantType":{"enum":["password","client_credentials","jwt_bearer","urn:ietf:params:oauth:grant-type:jwt-bearer"],"description":"Default: jwt_bearer with a privateKey, password with a password, otherwise client_credentials."},"clientId":{"type":"string","description":"The app''s consumer key.","minLength":1,"maxLength":16384,"x-secret":"value"},"clientSecret":{"type":"string","description":"The app''s consumer secret.","minLength":1,"maxLength":16384,"x-secret":"value"},"username":{"type":"string","description":"Whom to log in as.","minLength":1,"maxLength":16384,"x-secret":"value"},"password":{"type":"string","description":"The user''s password, followed by their security token if the org asks for one.","minLength":1,"maxLength":16384,"x-secret":"value"},"privateKey":{"type":"string","description":"The RSA key of the app''s certificate, as PEM text.","minLength":1,"maxLength":16384,"x-secret":"value"},"audience":{"type":"string","description":"Of the JWT. Default: https://test.salesforce.com for a sandbox, or https://login.salesforce.com.","maxLength":4096},"apiVersion":{"type":"number","description":"Of the Salesforce APIs: 37.0 or later. Default: 62.0.","minimum":37,"maximum":999,"multipleOf":1},"tls":{"type":"object","properties":{"ca":{"type":"string","description":"The server''s certificate authority, as PEM text.","maxLength":524288},"cert":{"type":"string","description":"A client certificate, and any between it and its authority, as PEM text.","maxLength":524288},"key":{"type":"string","description":"The client certificate''s private key, as PEM text.","maxLength":524288,"x-secret":"value"},"passphrase":{"type":"string","description":"Of an encrypted key.","maxLength":1024,"x-secret":"value"}},"additionalProperties":false}},"required":["instanceAuthUrl","clientId"],"additionalProperties":false},"translates":false}', 1);
INSERT INTO millrace_store.connector_types VALUES ('source', 'salesforce-push-topic', 'salesforce', 'b50ed1c16135', '{"type":"salesforce-push-topic","aliases":["Salesforce Push Topic"],"connectionTypes":["salesforce"],"schema":{"type":"object","additionalProperties":false,"required":["name"],"properties":{"filter":{"type":"string","description":"Which rows or events to pass on, such as [Status] != ''draft''."},"fields":{"type":"array","description":"The columns to pass on, each with an optional new name. Default: all.","minItems":1,"maxItems":1600,"items":{"type":"object","properties":{"column":{"type":"string","minLength":1,"maxLength":63},"alias":{"type":"string","minLength":1,"maxLength":63}},"required":["column"],"additionalProperties":false}},"messageKeyExpression":{"type":"string","description":"An expression for the key of a message."},"name":{"type":"string","description":"Up to 25 letters, digits, _ and -.","pattern":"^[\\w-]{1,25}$"},"query":{"type":"string","description":"SOQL of up to 1,300 characters, which selects Id. Left out, the push topic must exist.","maxLength":1300},"apiVersion":{"type":"number","description":"That of the query. Default: the connection''s.","minimum":21,"maximum":999,"multipleOf":1},"notifyForFields":{"enum":["All","Referenced","Select","Where"],"description":"The fields whose change is an event. Default: Referenced."},"notifyForOperationCreate":{"type":"boolean","description":"Default: true."},"notifyForOperationUpdate":{"type":"boolean","description":"Default: true."},"notifyForOperationDelete":{"type":"boolean","description":"Default: true."},"notifyForOperationUndelete":{"type":"boolean","description":"Default: true."},"id":{"type":"string","description":"Not needed: a push topic is found by its name.","maxLength":18}}},"translates":false}', 1);
INSERT INTO millrace_store.connector_types VALUES ('source', 'salesforce-platform-event', 'salesforce', '9ba94010742e', '{"type":"salesforce-platform-event","aliases":["Salesforce Platform Event"],"connectionTypes":["salesforce"],"schema":{"type":"object","additionalProperties":false,"required":["name"],"properties":{"filter":{"type":"string","description":"Which rows or events to pass on, such as [Status] != ''draft''."},"fields":{"type":"array","description":"The columns to pass on, each with an optional new name. Default: all.","minItems":1,"maxItems":1600,"items":{"type":"object","properties":{"column":{"type":"string","minLength":1,"maxLength":63},"alias":{"type":"string","minLength":1,"maxLength":63}},"required":["column"],"additionalProperties":false}},"messageKeyExpression":{"type":"string","description":"An expression for the key of a message."},"name":{"type":"string","description":"The event''s API name, such as Order_Placed__e.","pattern":"^[A-Za-z]\\w{0,62}$"}}},"translates":false}', 1);
INSERT INTO millrace_store.dead_letters OVERRIDING SYSTEM VALUE VALUES ('3f81f92daefa', 1, 1, '000001-000000000163fe48-00000001', 'insert', '{"schema":"public","name":"orders"}', '{"code":"ROW_REJECTED","message":"new row for relation \"orders\" violates check constraint \"orders_v_check\"","fix":"Correct the row at the source, or loosen the destination''s column."}', '\x000000397b226166746572223a22222c227468726f756768223a223030303030312d303030303030303030313633666534382d3030303030303031227d8280000000173030303030312d3030303030303030303136336665343800000004313231314319910dabec1cf88100000000000000fd7b226964223a223136333837222c22736368656d61223a227075626c6963222c226e616d65223a226f7264657273222c22636f6c756d6e73223a5b7b226e616d65223a226964222c2274797065223a22696e7465676572222c226964223a2231227d2c7b226e616d65223a2276222c2274797065223a2274657874222c226964223a2232227d2c7b226e616d65223a22656d61696c222c2274797065223a2274657874222c226964223a2233227d2c7b226e616d65223a22746f74616c222c2274797065223a226e756d65726963222c226964223a2234227d5d2c226b6579223a5b305d2c22686964696e67223a224661356571704a714b4e5375227d200000000100047400000001327400000007726566757365647400000040383963636531623233626362376530366464383833376462653737343633396433363637626265363235393463346531373837633936396131393261353764647400000013393030373139393235343734303939332e3130', NULL, NULL, '2027-01-04 19:23:00.856022+00', NULL, NULL);
INSERT INTO millrace_store.holders VALUES ('c9827ef2-21b9-44c6-aec4-3c9bdd1da6b0', '2027-01-04 19:23:11.226934+00', NULL);
INSERT INTO millrace_store.holders VALUES ('salesforce-connector-d94678c0-adb5', '2027-01-04 19:23:17.187288+00', NULL);
INSERT INTO millrace_store.holders VALUES ('1799090570900-config-api-c8929da2-e363', '2027-01-04 19:23:07.291327+00', NULL);
INSERT INTO millrace_store.holders VALUES ('09ab7f6c-fdb6-4afa-8fc2-45a3f1707aa0', '2027-01-04 19:23:08.89627+00', NULL);
INSERT INTO millrace_store.holders VALUES ('6d04727f-a8bd-4ba0-8fb2-b0ee5fc514b3', '2027-01-04 19:23:09.219381+00', NULL);
INSERT INTO millrace_store.holders VALUES ('46797ea7-f7d0-48cd-bd9c-60f6c938e01d', '2027-01-04 19:23:10.231839+00', NULL);
INSERT INTO millrace_store.jobs OVERRIDING SYSTEM VALUE VALUES (1, '3f81f92daefa', 'orders', 1, 'verify', NULL, '{"repair":false,"tables":null}', 'admin', 'Succeeded', '{"step":"comparing","tables":1,"tablesDone":1,"rows":3}', '{"equal":false,"rows":3,"missing":1,"extra":0,"different":0,"unsettled":0,"samples":{"missing":[{"table":"public.orders","key":{"id":"2"}}],"extra":[],"different":[],"unsettled":[]},"tables":[{"table":"public.orders","destination":"public.orders","method":"rows","rows":3,"missing":1,"extra":0,"different":0,"unsettled":0,"samples":{"missing":[{"table":"public.orders","key":{"id":"2"}}],"extra":[],"different":[],"unsettled":[]},"leftOut":[],"notChecked":{}}],"skipped":[],"failed":[]}', NULL, NULL, 'baecabaf-a2c6-4cc8-8ed8-3a2da5d03fd8', '2027-01-04 19:23:06.365616+00', '2027-01-04 19:23:01.295925+00', '2027-01-04 19:23:02.084722+00');
INSERT INTO millrace_store.jobs OVERRIDING SYSTEM VALUE VALUES (2, 'ced102f2a882', 'direct', 1, 'backfill', NULL, '{"tables":null}', 'admin', 'Succeeded', '{"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1}', '{"rows":1,"heldBack":[]}', NULL, 1799090582323, 'baecabaf-a2c6-4cc8-8ed8-3a2da5d03fd8', '2027-01-04 19:23:07.427867+00', '2027-01-04 19:23:02.236251+00', '2027-01-04 19:23:02.903002+00');
INSERT INTO millrace_store.leases VALUES ('listen:aa2416823baf:1', '{"revision":36,"connectionIds":["399c7575f7db","d43dc91fdf16"],"listener":{"id":"aa2416823baf","name":"spread","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"399c7575f7db","topic":{"table":"spread"},"constants":{},"syncName":"spread","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"b6c185ed790e","topicId":"a6b4b3cd6a9e","ordering":"key","layout":{"number":2,"request":"DIPq-EmwXnn4","topic":{"id":"a6b4b3cd6a9e","partitions":2},"ordering":"key","why":"The listener says so.","lanes":[{"partition":0,"origin":0},{"partition":1,"origin":2}],"startsAt":"000001-00000000015d81c0-00000003","untilCopied":false,"earlier":{"changes":1,"warnings":{"indexes":null}}},"revision":32},"sync":{"name":"spread","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"spread","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":true,"lookup":null,"hasSecrets":false,"revision":36},"assigned":{"id":"a6b4b3cd6a9e","partitions":2},"topicId":"a6b4b3cd6a9e","partition":null,"kind":"listen","id":"listen:aa2416823baf:1","held":false}', 36, '{399c7575f7db,d43dc91fdf16}', NULL, 1799090583194, '{"position":"000001-0000000001679558-00000000","cursor":{"log":{"offset":11,"token":1799090575217,"position":"000001-0000000001679558-00000000","writtenAtMs":1799090583248},"ledger":"fcf30c3b-b5c7-4959-8334-a43022a24ce7","ready":true,"copy":{"task":1,"progress":{},"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":0,"sent":"000001-00000000015d81c0-00000003","isDone":true}},"written":"000001-0000000001679558-00000000","state":{"layout":2,"sent":["000001-0000000001679558-00000000","000001-0000000001679558-00000000"],"shapes":{"16394":"LzmzZy89bSN"}}}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":{"sinceMs":1799090583191,"bytes":0},"warnings":{"heartbeat topic":null,"tables left out":null},"lanesBegan":{"layout":2,"atMs":1799090580460},"retentionMs":604800000,"written":"000001-0000000001679558-00000000","cutting":false,"sent":["000001-0000000001679558-00000000","000001-0000000001679558-00000000"],"copy":{"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":0,"endsAt":"000001-00000000015d81c0-00000003"},"changes":5,"lagMs":173,"bytesPerChange":174,"releasedAtMs":1799090584220}');
INSERT INTO millrace_store.leases VALUES ('listen:b52aadf8f318:1', '{"revision":31,"connectionIds":["fef102942554","d43dc91fdf16"],"listener":{"id":"b52aadf8f318","name":"messages","generation":1,"generationCause":null,"replay":null,"sourceType":"kafka","connectionId":"fef102942554","topic":{"topicName":"sample2-messages"},"constants":{},"syncName":"messages","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":3}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":31},"sync":{"name":"messages","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"messages","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":24},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"listen","id":"listen:b52aadf8f318:1","held":false}', 31, '{fef102942554,d43dc91fdf16}', NULL, 1799090579064, '{"position":"01a2e227a678-0000000001-00000001","cursor":{"sent":"","chores":null,"copied":true,"identity":"I6g1zvXneXOW","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"Svc9OAxxUUsj","feed":{"id":"fZAYer5LTXCidoYlf2uRcw","offsets":[1]}},"written":"01a2e227a678-0000000001-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"warnings":{"heartbeat topic":null,"source":null},"lanesBegan":{"layout":1,"atMs":1799090579067},"retentionMs":604800000,"written":"01a2e227a678-0000000001-00000001","cutting":false,"sent":["01a2e227a678-0000000001-00000001"],"copy":null,"changes":1,"lagMs":13927,"bytesPerChange":181,"lastHeartbeatAt":"2027-01-04T19:23:03.871Z","releasedAtMs":1799090584241}');
INSERT INTO millrace_store.leases VALUES ('deliver:de60ab2b03fe:1:1:0', '{"revision":30,"connectionIds":["e54c4d42e076","d43dc91fdf16"],"listener":{"id":"de60ab2b03fe","name":"events","generation":1,"generationCause":null,"replay":null,"sourceType":"salesforce-platform-event","connectionId":"e54c4d42e076","topic":{"name":"Order__e"},"constants":{},"syncName":"events","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":1}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":30},"sync":{"name":"events","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"events","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":26},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":0,"kind":"deliver","id":"deliver:de60ab2b03fe:1:1:0","held":false}', 30, '{e54c4d42e076,d43dc91fdf16}', NULL, 1799090579029, '{"position":"01a2e227a518-0000000001-00000001","cursor":{"offset":5,"token":1799090578712,"position":"01a2e227a518-0000000001-00000001","writtenAtMs":1799090579208},"written":"01a2e227a518-0000000001-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"written":"01a2e227a518-0000000001-00000001","warnings":{},"changes":1,"lagMs":13810,"bytesPerChange":269,"releasedAtMs":1799090585242}');
INSERT INTO millrace_store.leases VALUES ('deliver:aa2416823baf:1:2:0', '{"revision":36,"connectionIds":["399c7575f7db","d43dc91fdf16"],"listener":{"id":"aa2416823baf","name":"spread","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"399c7575f7db","topic":{"table":"spread"},"constants":{},"syncName":"spread","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"b6c185ed790e","topicId":"a6b4b3cd6a9e","ordering":"key","layout":{"number":2,"request":"DIPq-EmwXnn4","topic":{"id":"a6b4b3cd6a9e","partitions":2},"ordering":"key","why":"The listener says so.","lanes":[{"partition":0,"origin":0},{"partition":1,"origin":2}],"startsAt":"000001-00000000015d81c0-00000003","untilCopied":false,"earlier":{"changes":1,"warnings":{"indexes":null}}},"revision":32},"sync":{"name":"spread","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"spread","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":true,"lookup":null,"hasSecrets":false,"revision":36},"assigned":{"id":"a6b4b3cd6a9e","partitions":2},"topicId":"a6b4b3cd6a9e","partition":0,"kind":"deliver","id":"deliver:aa2416823baf:1:2:0","held":true}', 36, '{399c7575f7db,d43dc91fdf16}', NULL, 1799090583209, '{"position":"000001-000000000163fe78-00000000","cursor":{"offset":2,"token":1799090580451,"position":"000001-000000000163fe78-00000000","writtenAtMs":1799090580939},"written":"000001-000000000163fe78-00000000"}', '{"state":"Held","problem":null,"waitingFor":null,"backlog":{"sinceMs":1799090583200,"bytes":0},"written":"000001-000000000163fe78-00000000","warnings":{},"changes":1,"lagMs":319,"bytesPerChange":178,"releasedAtMs":1799090585230}');
INSERT INTO millrace_store.leases VALUES ('listen:3f81f92daefa:1', '{"revision":17,"connectionIds":["399c7575f7db","d43dc91fdf16"],"listener":{"id":"3f81f92daefa","name":"orders","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"399c7575f7db","topic":{"tables":[{"name":"orders","mask":{"email":"hash"}}]},"constants":{},"syncName":"orders","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"b6c185ed790e","topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":0}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":17},"sync":{"name":"orders","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"orders","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":11},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"listen","id":"listen:3f81f92daefa:1","held":false}', 17, '{399c7575f7db,d43dc91fdf16}', NULL, 1799090575835, '{"position":"000001-0000000001679558-00000000","cursor":{"log":{"offset":11,"token":1799090575217,"position":"000001-0000000001679558-00000000","writtenAtMs":1799090583248},"ledger":"32417a83-f2c9-4c56-9361-fb0e7d17f3a5","ready":true,"copy":{"task":1,"progress":{},"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":0,"sent":"000001-00000000015d8310-00000003","isDone":true}},"written":"000001-000000000163fe78-00000000"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"warnings":{"heartbeat topic":null,"tables left out":null},"lanesBegan":{"layout":1,"atMs":1799090575909},"retentionMs":604800000,"written":"000001-000000000163fe78-00000000","cutting":false,"sent":["000001-000000000163fe78-00000000"],"copy":{"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":0,"endsAt":"000001-00000000015d8310-00000003"},"changes":5,"lagMs":150,"bytesPerChange":225,"releasedAtMs":1799090584219}');
INSERT INTO millrace_store.leases VALUES ('listen:de60ab2b03fe:1', '{"revision":30,"connectionIds":["e54c4d42e076","d43dc91fdf16"],"listener":{"id":"de60ab2b03fe","name":"events","generation":1,"generationCause":null,"replay":null,"sourceType":"salesforce-platform-event","connectionId":"e54c4d42e076","topic":{"name":"Order__e"},"constants":{},"syncName":"events","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":1}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":30},"sync":{"name":"events","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"events","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":26},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"listen","id":"listen:de60ab2b03fe:1","held":false}', 30, '{e54c4d42e076,d43dc91fdf16}', NULL, 1799090578712, '{"position":"01a2e227a518-0000000001-00000001","cursor":{"sent":"","chores":null,"copied":true,"identity":"dCNOmK_nSY-1","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"oS6K9SvbjvZ1","feed":{"stream":"00D000000000001EAA","last":{"replayId":3,"atMs":1799090565885},"startMs":0,"readThroughMs":1799090565885}},"written":"01a2e227a518-0000000001-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"warnings":{"heartbeat topic":null,"source":null},"lanesBegan":{"layout":1,"atMs":1799090578719},"retentionMs":604800000,"written":"01a2e227a518-0000000001-00000001","cutting":false,"sent":["01a2e227a518-0000000001-00000001"],"subscriptionExpiresOn":"2027-01-07T19:12:45.885Z","copy":null,"changes":1,"lagMs":13339,"bytesPerChange":269,"lastHeartbeatAt":"2027-01-04T19:23:06.175Z","releasedAtMs":1799090586233}');
INSERT INTO millrace_store.leases VALUES ('deliver:3f81f92daefa:1:1:0', '{"revision":17,"connectionIds":["399c7575f7db","d43dc91fdf16"],"listener":{"id":"3f81f92daefa","name":"orders","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"399c7575f7db","topic":{"tables":[{"name":"orders","mask":{"email":"hash"}}]},"constants":{},"syncName":"orders","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"b6c185ed790e","topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":0}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":17},"sync":{"name":"orders","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"orders","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":11},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":0,"kind":"deliver","id":"deliver:3f81f92daefa:1:1:0","held":false}', 17, '{399c7575f7db,d43dc91fdf16}', NULL, 1799090575419, '{"position":"000001-000000000163fe78-00000000","cursor":{"offset":8,"token":1799090575835,"position":"000001-000000000163fe78-00000000","writtenAtMs":1799090580789},"written":"000001-000000000163fe78-00000000"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"written":"000001-000000000163fe78-00000000","warnings":{"indexes":null},"changes":5,"lagMs":378,"bytesPerChange":225,"releasedAtMs":1799090585235}');
INSERT INTO millrace_store.leases VALUES ('direct:40bfed94c868:1', '{"revision":21,"connectionIds":["399c7575f7db","d43dc91fdf16"],"listener":{"id":"40bfed94c868","name":"polled","generation":1,"generationCause":null,"replay":null,"sourceType":"polling","connectionId":"399c7575f7db","topic":{"cursorConfiguration":{"fromClause":"polled","cursorColumn":"id"},"delay":0.2},"constants":{},"syncName":"polled","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"direct","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":null,"revision":21},"sync":{"name":"polled","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"polled","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":20},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"direct","id":"direct:40bfed94c868:1","held":false}', 21, '{399c7575f7db,d43dc91fdf16}', NULL, 1799090576538, '{"position":"01a2e2279c9a-0000000003-00000001","cursor":{"sent":"","chores":{"table":null,"copies":1,"done":0,"request":0,"keysDone":0,"rows":1,"estimatedRows":null,"endsAt":"01a2e2279c9a-0000000003-00000001"},"copied":true,"identity":"TD0zhKtvoXp6","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"xUKopXnmUJXY","feed":{"databaseId":"UKobsN2fJ7VT","place":{"value":"1"},"sent":["HBpMYUaY2QQn"],"polledAtMs":1799090583603}},"written":"01a2e2279c9a-0000000003-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"maxRetainedWalBytes":null,"warnings":{"heartbeat topic":null,"source":null,"waiting":null,"outdated rows":null},"written":"01a2e2279c9a-0000000003-00000001","copy":{"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":0,"endsAt":"01a2e2279c9a-0000000003-00000001"},"changes":1,"lagMs":155,"bytesPerChange":164,"lastHeartbeatAt":"2027-01-04T19:23:03.806Z","releasedAtMs":1799090584228}');
INSERT INTO millrace_store.leases VALUES ('deliver:b52aadf8f318:1:1:0', '{"revision":31,"connectionIds":["fef102942554","d43dc91fdf16"],"listener":{"id":"b52aadf8f318","name":"messages","generation":1,"generationCause":null,"replay":null,"sourceType":"kafka","connectionId":"fef102942554","topic":{"topicName":"sample2-messages"},"constants":{},"syncName":"messages","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":3}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":31},"sync":{"name":"messages","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"messages","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":24},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":0,"kind":"deliver","id":"deliver:b52aadf8f318:1:1:0","held":false}', 31, '{fef102942554,d43dc91fdf16}', NULL, 1799090579297, '{"position":"01a2e227a678-0000000001-00000001","cursor":{"offset":7,"token":1799090579064,"position":"01a2e227a678-0000000001-00000001","writtenAtMs":1799090579785},"written":"01a2e227a678-0000000001-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"written":"01a2e227a678-0000000001-00000001","warnings":{},"changes":1,"lagMs":14027,"bytesPerChange":181,"releasedAtMs":1799090585246}');
INSERT INTO millrace_store.leases VALUES ('deliver:aa2416823baf:1:2:1', '{"revision":36,"connectionIds":["399c7575f7db","d43dc91fdf16"],"listener":{"id":"aa2416823baf","name":"spread","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"399c7575f7db","topic":{"table":"spread"},"constants":{},"syncName":"spread","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"b6c185ed790e","topicId":"a6b4b3cd6a9e","ordering":"key","layout":{"number":2,"request":"DIPq-EmwXnn4","topic":{"id":"a6b4b3cd6a9e","partitions":2},"ordering":"key","why":"The listener says so.","lanes":[{"partition":0,"origin":0},{"partition":1,"origin":2}],"startsAt":"000001-00000000015d81c0-00000003","untilCopied":false,"earlier":{"changes":1,"warnings":{"indexes":null}}},"revision":32},"sync":{"name":"spread","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"spread","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":true,"lookup":null,"hasSecrets":false,"revision":36},"assigned":{"id":"a6b4b3cd6a9e","partitions":2},"topicId":"a6b4b3cd6a9e","partition":1,"kind":"deliver","id":"deliver:aa2416823baf:1:2:1","held":true}', 36, '{399c7575f7db,d43dc91fdf16}', NULL, 1799090583209, '{"position":"000001-000000000163fe78-00000000","cursor":{"offset":4,"token":1799090580451,"position":"000001-000000000163fe78-00000000","writtenAtMs":1799090580968},"written":"000001-000000000163fe78-00000000"}', '{"state":"Held","problem":null,"waitingFor":null,"backlog":{"sinceMs":1799090583200,"bytes":0},"written":"000001-000000000163fe78-00000000","warnings":{},"changes":1,"lagMs":343,"bytesPerChange":176,"releasedAtMs":1799090585230}');
INSERT INTO millrace_store.leases VALUES ('deliver:8a8077770023:1:1:0', '{"revision":29,"connectionIds":["399c7575f7db","5caba882aa2f"],"listener":{"id":"8a8077770023","name":"hooked","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"399c7575f7db","topic":{"table":"hooked","filter":"[id] > 0","messageKeyExpression":"[id]"},"constants":{},"syncName":"hooked","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"b6c185ed790e","topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":1}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":29},"sync":{"name":"hooked","destinationType":"http","connectionId":"5caba882aa2f","destination":{},"sweep":false,"triggers":"skip","rules":{"mode":"events","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":true,"revision":18},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":0,"kind":"deliver","id":"deliver:8a8077770023:1:1:0","held":false}', 29, '{399c7575f7db,5caba882aa2f}', NULL, 1799090578584, '{"position":"000001-000000000163fe78-00000000","cursor":{"offset":9,"token":1799090578485,"position":"000001-000000000163fe78-00000000","writtenAtMs":1799090580789},"written":"000001-000000000163fe78-00000000"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"written":"000001-000000000163fe78-00000000","warnings":{"retries":null},"changes":1,"lagMs":397,"bytesPerChange":181,"releasedAtMs":1799090585246}');
INSERT INTO millrace_store.leases VALUES ('capture:b6c185ed790e', '{"kind":"capture","id":"capture:b6c185ed790e","held":false,"revision":15,"connectionIds":["399c7575f7db"],"connectionRevision":3,"captureId":"b6c185ed790e","sourceType":"postgres-cdc","heartbeatIntervalMs":10000,"heartbeatTopics":[],"topicId":"a6b4b3cd6a9e"}', 15, '{399c7575f7db}', NULL, 1799090575217, '{"position":"000001-0000000001679558-00000000","cursor":{"history":"7727035131604507889/16385","serverStartedAt":"2027-01-04 19:22:43.774732+00","timeline":1,"epoch":1,"lsn":"0000000001679558","lastCommit":"0000000001679558000307422fea3601","slot":"sample2_f1cd6e2a_b6c185ed790e","publicationId":"16623/16624"},"written":"000001-0000000001679558-00000000"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"retainedWalBytes":16296,"unconfirmedWalBytes":16136,"maxRetainedWalBytes":null,"warnings":{"heartbeat topic":null},"retentionMs":604800000,"written":"000001-0000000001679558-00000000","claim":{"history":"7727035131604507889/16385","serverStartedAt":"2027-01-04 19:22:43.774732+00","timeline":1,"epoch":1,"lsn":"00000000015a2a70","lastCommit":null,"slot":"sample2_f1cd6e2a_b6c185ed790e","publicationId":"16623/16624","gap":null},"forfeit":null,"lastHeartbeatAt":"2027-01-04T19:22:56.739Z","changes":9,"lagMs":11,"bytesPerChange":196,"releasedAtMs":1799090583899}');
INSERT INTO millrace_store.leases VALUES ('listen:8a8077770023:1', '{"revision":29,"connectionIds":["399c7575f7db","5caba882aa2f"],"listener":{"id":"8a8077770023","name":"hooked","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"399c7575f7db","topic":{"table":"hooked","filter":"[id] > 0","messageKeyExpression":"[id]"},"constants":{},"syncName":"hooked","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"b6c185ed790e","topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":1}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":29},"sync":{"name":"hooked","destinationType":"http","connectionId":"5caba882aa2f","destination":{},"sweep":false,"triggers":"skip","rules":{"mode":"events","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":true,"revision":18},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"listen","id":"listen:8a8077770023:1","held":false}', 29, '{399c7575f7db,5caba882aa2f}', NULL, 1799090578485, '{"position":"000001-0000000001679558-00000000","cursor":{"log":{"offset":11,"token":1799090575217,"position":"000001-0000000001679558-00000000","writtenAtMs":1799090583248},"ledger":"f7ddc1a5-9cb8-42ce-8b65-c10588188ebc","ready":true,"copy":null},"written":"000001-000000000163fe78-00000000"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"warnings":{"heartbeat topic":null,"tables left out":null},"lanesBegan":{"layout":1,"atMs":1799090578498},"retentionMs":604800000,"written":"000001-000000000163fe78-00000000","cutting":false,"sent":["000001-000000000163fe78-00000000"],"copy":null,"changes":1,"lagMs":156,"bytesPerChange":181,"releasedAtMs":1799090584236}');
INSERT INTO millrace_store.leases VALUES ('direct:ced102f2a882:1', '{"revision":16,"connectionIds":["399c7575f7db","d43dc91fdf16"],"listener":{"id":"ced102f2a882","name":"direct","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"399c7575f7db","topic":{"table":"direct"},"constants":{},"syncName":"direct","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"direct","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"b6c185ed790e","topicId":null,"ordering":null,"layout":null,"revision":16},"sync":{"name":"direct","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"direct","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":15},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"latestRequest":1799090582323,"kind":"direct","id":"direct:ced102f2a882:1","held":false}', 16, '{399c7575f7db,d43dc91fdf16}', NULL, 1799090582364, '{"position":"000001-0000000001667228-00000000","cursor":{"log":{"history":"7727035131604507889/16385","serverStartedAt":"2027-01-04 19:22:43.774732+00","timeline":1,"epoch":1,"lsn":"0000000001667228","lastCommit":"0000000001667228000307422fdff12d","slot":"sample2_f1cd6e2a_ced102f2a882_1","publicationId":"16683/16684"},"ledger":"172e6ece-729a-4a63-b09c-c1876501e22c","ready":true,"copy":{"task":1,"progress":{},"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":1799090582323,"sent":"000001-00000000016671f8-00000003","isDone":true}},"written":"000001-00000000016671f8-00000003"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"retainedWalBytes":333928,"unconfirmedWalBytes":157504,"maxRetainedWalBytes":null,"warnings":{"heartbeat topic":null,"tables left out":null,"indexes":null,"outdated public.direct":null,"held back in public.direct":null},"written":"000001-00000000016671f8-00000003","claim":{"history":"7727035131604507889/16385","serverStartedAt":"2027-01-04 19:22:43.774732+00","timeline":1,"epoch":1,"lsn":"0000000001614d88","lastCommit":null,"slot":"sample2_f1cd6e2a_ced102f2a882_1","publicationId":"16683/16684","gap":null},"forfeit":null,"lastHeartbeatAt":"2027-01-04T19:23:02.564Z","copy":{"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":1799090582323,"endsAt":"000001-00000000016671f8-00000003"},"changes":3,"lagMs":39,"bytesPerChange":167,"releasedAtMs":1799090584244}');
INSERT INTO millrace_store.leases VALUES ('direct:b5a8681c5477:1', '{"revision":23,"connectionIds":["6679112308c9","d43dc91fdf16"],"listener":{"id":"b5a8681c5477","name":"documents","generation":1,"generationCause":null,"replay":null,"sourceType":"mongodb","connectionId":"6679112308c9","topic":{"database":"sample2","collection":"documents"},"constants":{},"syncName":"documents","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"direct","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":null,"revision":23},"sync":{"name":"documents","destinationType":"postgres","connectionId":"d43dc91fdf16","destination":{"table":"documents","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":22},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"direct","id":"direct:b5a8681c5477:1","held":false}', 23, '{6679112308c9,d43dc91fdf16}', NULL, 1799090576875, '{"position":"01a2e2279deb-0000000003-00000001","cursor":{"sent":"","chores":{"table":null,"copies":1,"done":0,"request":0,"keysDone":0,"rows":1,"estimatedRows":1,"endsAt":"01a2e2279deb-0000000003-00000001"},"copied":true,"identity":"oYYBstXeu0cS","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"kwJuYu2W79Ni","feed":{"token":"826B3BF185000000032B0429296E1404","time":"6b3bf18500000003","collection":"82d96b4582a14760b8423c6d83a3bf6c","isIdle":true}},"written":"01a2e2279deb-0000000003-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"backlog":null,"maxRetainedWalBytes":null,"warnings":{"heartbeat topic":null,"absent":null,"source":null,"outdated rows":null},"written":"01a2e2279deb-0000000003-00000001","copy":{"rows":1,"estimatedRows":1,"tables":1,"tablesDone":1,"request":0,"endsAt":"01a2e2279deb-0000000003-00000001"},"changes":1,"lagMs":257,"bytesPerChange":166,"lastHeartbeatAt":"2027-01-04T19:23:03.420Z","releasedAtMs":1799090584236}');
INSERT INTO millrace_store.ledgers OVERRIDING SYSTEM VALUE VALUES ('listen:aa2416823baf:1', 'fcf30c3b-b5c7-4959-8334-a43022a24ce7', 3, '{"topic":"QJFd51QWoCBF","tables":{"16394":{"schema":"public","name":"spread","key":[{"id":"1","name":"id"}],"declaresKey":false,"version":["BVU530oLgExY","dVrzz9RY5WCL"],"stamp":{"shape":"6J-gGxEb187F","columns":{"1":"id","2":"v"},"lastNumber":2,"formerNames":[],"versions":"HHSBWP3YshS3","files":{"16394":"16394"}},"hidden":[],"membership":"16623/839/16653/16394","copied":true,"proven":true}},"guarded":{},"tasks":[{"kind":"table","tableId":"16394"}],"request":0}');
INSERT INTO millrace_store.ledgers OVERRIDING SYSTEM VALUE VALUES ('listen:3f81f92daefa:1', '32417a83-f2c9-4c56-9361-fb0e7d17f3a5', 4, '{"topic":"fnDiNjYJBpRX","tables":{"16387":{"schema":"public","name":"orders","key":[{"id":"1","name":"id"}],"declaresKey":false,"version":["BVU530oLgExY","dFnjvv3tOe1r"],"stamp":{"shape":"mWV800-FSuNZ","columns":{"1":"id","2":"v","3":"email","4":"total"},"lastNumber":4,"formerNames":[],"versions":"D3MJF5dl6CgD","files":{"16387":"16387"}},"hidden":["3"],"membership":"16623/839/16652/16387","copied":true,"proven":true}},"guarded":{"16387":"public.orders"},"tasks":[{"kind":"table","tableId":"16387"}],"request":0}');
INSERT INTO millrace_store.ledgers OVERRIDING SYSTEM VALUE VALUES ('listen:8a8077770023:1', 'f7ddc1a5-9cb8-42ce-8b65-c10588188ebc', 7, '{"topic":"OT_O_snOjb6n","tables":{"16408":{"schema":"public","name":"hooked","key":[{"id":"1","name":"id"}],"declaresKey":false,"version":["tgA7LG8gO_Ci","5T8hczkxr1Hn"],"stamp":{"shape":"6J-gGxEb187F","columns":{"1":"id","2":"v"},"lastNumber":2,"formerNames":[],"versions":"ri2C2EAB_EDB","files":{"16408":"16408"}},"hidden":[],"membership":"16623/839/16668/16408","copied":false,"proven":true}},"guarded":{},"tasks":[],"request":0}');
INSERT INTO millrace_store.ledgers OVERRIDING SYSTEM VALUE VALUES ('direct:ced102f2a882:1', '172e6ece-729a-4a63-b09c-c1876501e22c', 9, '{"topic":"nRZefPpeRP-k","tables":{"16401":{"schema":"public","name":"direct","key":[{"id":"1","name":"id"}],"declaresKey":false,"version":["BVU530oLgExY","dVrzz9RY5WCL"],"stamp":{"shape":"6J-gGxEb187F","columns":{"1":"id","2":"v"},"lastNumber":2,"formerNames":[],"versions":"CGDRVOUBRtkk","files":{"16401":"16401"}},"hidden":[],"membership":"16683/1121/16692/16401","copied":true,"proven":true}},"guarded":{},"tasks":[{"kind":"table","tableId":"16401"}],"request":1799090582323}');
INSERT INTO millrace_store.listeners VALUES ('3f81f92daefa', 'orders', 1, NULL, NULL, 'postgres-cdc', '399c7575f7db', '{"tables":[{"name":"orders","mask":{"email":"hash"}}]}', '{}', 'orders', 'Enabled', true, true, NULL, NULL, 'cluster', 10000, NULL, 'b6c185ed790e', NULL, NULL, '{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":0}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}}', 17, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('40bfed94c868', 'polled', 1, NULL, NULL, 'polling', '399c7575f7db', '{"cursorConfiguration":{"fromClause":"polled","cursorColumn":"id"},"delay":0.2}', '{}', 'polled', 'Enabled', true, true, NULL, NULL, 'direct', 1000, NULL, NULL, NULL, NULL, NULL, 21, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('b5a8681c5477', 'documents', 1, NULL, NULL, 'mongodb', '6679112308c9', '{"database":"sample2","collection":"documents"}', '{}', 'documents', 'Enabled', true, true, NULL, NULL, 'direct', 1000, NULL, NULL, NULL, NULL, NULL, 23, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('8a8077770023', 'hooked', 1, NULL, NULL, 'postgres-cdc', '399c7575f7db', '{"table":"hooked","filter":"[id] > 0","messageKeyExpression":"[id]"}', '{}', 'hooked', 'Enabled', true, true, NULL, NULL, 'cluster', 10000, NULL, 'b6c185ed790e', NULL, NULL, '{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":1}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}}', 29, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('de60ab2b03fe', 'events', 1, NULL, NULL, 'salesforce-platform-event', 'e54c4d42e076', '{"name":"Order__e"}', '{}', 'events', 'Enabled', true, true, NULL, NULL, 'cluster', 1000, NULL, NULL, NULL, NULL, '{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":1}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}}', 30, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('b52aadf8f318', 'messages', 1, NULL, NULL, 'kafka', 'fef102942554', '{"topicName":"sample2-messages"}', '{}', 'messages', 'Enabled', true, true, NULL, NULL, 'cluster', 1000, NULL, NULL, NULL, NULL, '{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":3}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}}', 31, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('aa2416823baf', 'spread', 1, NULL, NULL, 'postgres-cdc', '399c7575f7db', '{"table":"spread"}', '{}', 'spread', 'Enabled', true, true, NULL, NULL, 'cluster', 10000, NULL, 'b6c185ed790e', 'a6b4b3cd6a9e', 'key', '{"number":2,"request":"DIPq-EmwXnn4","topic":{"id":"a6b4b3cd6a9e","partitions":2},"ordering":"key","why":"The listener says so.","lanes":[{"partition":0,"origin":0},{"partition":1,"origin":2}],"startsAt":"000001-00000000015d81c0-00000003","untilCopied":false,"earlier":{"changes":1,"warnings":{"indexes":null}}}', 32, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('ced102f2a882', 'direct', 1, NULL, NULL, 'postgres-cdc', '399c7575f7db', '{"table":"direct"}', '{}', 'direct', 'Enabled', true, true, NULL, NULL, 'direct', 10000, NULL, 'b6c185ed790e', NULL, NULL, NULL, 16, NULL, NULL, 1799090582323, 1);
INSERT INTO millrace_store.migrations VALUES (1, 1, 'CreateStore0000000000001');
INSERT INTO millrace_store.migrations VALUES (2, 2, 'AddSessionsAndTails0000000000002');
INSERT INTO millrace_store.store VALUES ('f1cd6e2a', 36, '\xcfa7988cba43b6b812d400eb0e915344930b8d77fb25ca0a93b98ec33daabe9667b1ad344e45e3796f1eaaa391133378a0e1743a0b931471e97a85296f49fbe9cca7b7ffe441786c9feeefc5dc8cde65531102422955');
INSERT INTO millrace_store.syncs VALUES ('orders', 'postgres', 'd43dc91fdf16', '{"table":"orders","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 11);
INSERT INTO millrace_store.syncs VALUES ('direct', 'postgres', 'd43dc91fdf16', '{"table":"direct","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 15);
INSERT INTO millrace_store.syncs VALUES ('hooked', 'http', '5caba882aa2f', '{}', false, 'skip', '{"mode":"events","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, true, '\xab372ce3fbe7dcbdd5e394d7cdaa4a137e4f38d82c3d16f76702aee5e345e339adb1bbbef5bc00f53d84106448e110246c694fd46268d6e806442dda79c932b63886062d4d81cf6f2573f204bfcc3f4d148a5c335b0bc2a5668cb51fddf566e5961434d3bf6338657ffa34ae20c39e6bff64', 18);
INSERT INTO millrace_store.syncs VALUES ('polled', 'postgres', 'd43dc91fdf16', '{"table":"polled","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 20);
INSERT INTO millrace_store.syncs VALUES ('documents', 'postgres', 'd43dc91fdf16', '{"table":"documents","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 22);
INSERT INTO millrace_store.syncs VALUES ('messages', 'postgres', 'd43dc91fdf16', '{"table":"messages","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 24);
INSERT INTO millrace_store.syncs VALUES ('events', 'postgres', 'd43dc91fdf16', '{"table":"events","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 26);
INSERT INTO millrace_store.syncs VALUES ('spread', 'postgres', 'd43dc91fdf16', '{"table":"spread","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', true, NULL, false, NULL, 36);
INSERT INTO millrace_store.tokens VALUES ('reader', 'viewer', 'ab3bff46d0bda5c33d3d2ab76ec9988aadf70e56ce5dc6fd314766cd5a5e08c5');
INSERT INTO millrace_store.topics VALUES ('a6b4b3cd6a9e', 'wide', 'Medium', 9);
SELECT pg_catalog.setval('millrace_store.changes_id_seq', 27, true);
SELECT pg_catalog.setval('millrace_store.dead_letters_id_seq', 1, true);
SELECT pg_catalog.setval('millrace_store.jobs_id_seq', 2, true);
SELECT pg_catalog.setval('millrace_store.ledgers_number_seq', 9, true);
SELECT pg_catalog.setval('millrace_store.migrations_id_seq', 2, true);
ALTER TABLE ONLY millrace_store.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);
ALTER TABLE ONLY millrace_store.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY millrace_store.connections
    ADD CONSTRAINT connections_name_key UNIQUE (name);
ALTER TABLE ONLY millrace_store.connections
    ADD CONSTRAINT connections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY millrace_store.connector_calls
    ADD CONSTRAINT connector_calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY millrace_store.connector_types
    ADD CONSTRAINT connector_types_pkey PRIMARY KEY (kind, type);
ALTER TABLE ONLY millrace_store.copy_requests
    ADD CONSTRAINT copy_requests_pkey PRIMARY KEY (listener_id, id);
ALTER TABLE ONLY millrace_store.dead_letters
    ADD CONSTRAINT dead_letters_listener_id_generation_position_key UNIQUE (listener_id, generation, "position");
ALTER TABLE ONLY millrace_store.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (listener_id, id);
ALTER TABLE ONLY millrace_store.holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY millrace_store.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY millrace_store.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY millrace_store.ledgers
    ADD CONSTRAINT ledgers_pkey PRIMARY KEY (pump_id, id);
ALTER TABLE ONLY millrace_store.listeners
    ADD CONSTRAINT listeners_name_key UNIQUE (name);
ALTER TABLE ONLY millrace_store.listeners
    ADD CONSTRAINT listeners_pkey PRIMARY KEY (id);
ALTER TABLE ONLY millrace_store.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY millrace_store.store
    ADD CONSTRAINT store_pkey PRIMARY KEY (id);
ALTER TABLE ONLY millrace_store.syncs
    ADD CONSTRAINT syncs_pkey PRIMARY KEY (name);
ALTER TABLE ONLY millrace_store.tails
    ADD CONSTRAINT tails_pkey PRIMARY KEY (listener_id);
ALTER TABLE ONLY millrace_store.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);
ALTER TABLE ONLY millrace_store.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (name);
ALTER TABLE ONLY millrace_store.topics
    ADD CONSTRAINT topics_name_key UNIQUE (name);
ALTER TABLE ONLY millrace_store.topics
    ADD CONSTRAINT topics_pkey PRIMARY KEY (id);
CREATE INDEX changes_by_age ON millrace_store.changes USING btree (made_at);
CREATE INDEX jobs_by_listener ON millrace_store.jobs USING btree (listener_id, id);
CREATE INDEX running_jobs ON millrace_store.jobs USING btree (listener_id) WHERE (state = 'Running'::text);
CREATE UNIQUE INDEX store_has_one_row ON millrace_store.store USING btree ((true));
ALTER TABLE ONLY millrace_store.copy_requests
    ADD CONSTRAINT copy_requests_listener_id_fkey FOREIGN KEY (listener_id) REFERENCES millrace_store.listeners(id) ON DELETE CASCADE;
ALTER TABLE ONLY millrace_store.dead_letters
    ADD CONSTRAINT dead_letters_listener_id_fkey FOREIGN KEY (listener_id) REFERENCES millrace_store.listeners(id) ON DELETE CASCADE;
ALTER TABLE ONLY millrace_store.ledgers
    ADD CONSTRAINT ledgers_pump_id_fkey FOREIGN KEY (pump_id) REFERENCES millrace_store.leases(id) ON DELETE CASCADE;
ALTER TABLE ONLY millrace_store.listeners
    ADD CONSTRAINT listeners_connection_id_fkey FOREIGN KEY (connection_id) REFERENCES millrace_store.connections(id);
ALTER TABLE ONLY millrace_store.listeners
    ADD CONSTRAINT listeners_sync_name_fkey FOREIGN KEY (sync_name) REFERENCES millrace_store.syncs(name);
ALTER TABLE ONLY millrace_store.listeners
    ADD CONSTRAINT listeners_topic_id_fkey FOREIGN KEY (topic_id) REFERENCES millrace_store.topics(id);
ALTER TABLE ONLY millrace_store.syncs
    ADD CONSTRAINT syncs_connection_id_fkey FOREIGN KEY (connection_id) REFERENCES millrace_store.connections(id);
