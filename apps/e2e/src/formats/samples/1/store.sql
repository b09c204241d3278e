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
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-04 19:10:14.454029+00', 'admin', 'connection', 'shop', 'create', NULL, '{"name":"shop","type":"postgres","url":"postgres://postgres@127.0.0.1:25068/test_281c56f8831c"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-04 19:10:14.493708+00', 'admin', 'connection', 'warehouse', 'create', NULL, '{"name":"warehouse","type":"postgres","url":"postgres://postgres@127.0.0.1:25068/test_fc5ec506a9fc"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-04 19:10:14.70536+00', 'admin', 'connection', 'mongo', 'create', NULL, '{"name":"mongo","type":"mongodb","url":"mongodb://root@127.0.0.1:26551/?directConnection=true"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-04 19:10:14.789126+00', 'admin', 'connection', 'broker', 'create', NULL, '{"name":"broker","type":"kafka","bootstrapServers":"127.0.0.1:18126"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (5, '2027-01-04 19:10:15.020974+00', 'admin', 'connection', 'org', 'create', NULL, '{"name":"org","type":"salesforce","instanceAuthUrl":"http://127.0.0.1:37531/services/oauth2/token","grantType":"client_credentials"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (6, '2027-01-04 19:10:15.177783+00', 'admin', 'connection', 'receiver', 'create', NULL, '{"name":"receiver","type":"http","headers":{},"url":"http://127.0.0.1:45577"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (7, '2027-01-04 19:10:15.216579+00', 'admin', 'topic', 'wide', 'create', NULL, '{"name":"wide","size":"Medium"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (8, '2027-01-04 19:10:15.255378+00', 'admin', 'token', 'reader', 'create', NULL, '{"name":"reader","role":"viewer"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (9, '2027-01-04 19:10:15.351673+00', 'admin', 'sync', 'orders', 'create', NULL, '{"name":"orders","destination":{"type":"postgres","connection":"warehouse","table":"orders","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (10, '2027-01-04 19:10:15.653894+00', 'admin', 'listener', 'orders', 'create', NULL, '{"name":"orders","eventConnectorType":"postgres-cdc","connectionAttributes":{"connection":"shop"},"topic":{"tables":[{"name":"orders","mask":{"email":"hash"}}]},"constants":{},"dataSyncConfig":"orders","status":"Enabled","active":true,"route":"cluster","heartbeat":{"intervalMs":10000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (11, '2027-01-04 19:10:15.737957+00', 'admin', 'sync', 'spread', 'create', NULL, '{"name":"spread","destination":{"type":"postgres","connection":"warehouse","table":"spread","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (12, '2027-01-04 19:10:16.072436+00', 'admin', 'listener', 'spread', 'create', NULL, '{"name":"spread","eventConnectorType":"postgres-cdc","connectionAttributes":{"connection":"shop"},"topic":{"table":"spread"},"constants":{},"dataSyncConfig":"spread","assignedTopic":"wide","ordering":"key","status":"Enabled","active":true,"route":"cluster","heartbeat":{"intervalMs":10000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (13, '2027-01-04 19:10:16.155375+00', 'admin', 'sync', 'direct', 'create', NULL, '{"name":"direct","destination":{"type":"postgres","connection":"warehouse","table":"direct","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (14, '2027-01-04 19:10:16.550094+00', 'admin', 'listener', 'direct', 'create', NULL, '{"name":"direct","eventConnectorType":"postgres-cdc","connectionAttributes":{"connection":"shop"},"topic":{"table":"direct"},"constants":{},"dataSyncConfig":"direct","status":"Enabled","active":true,"route":"direct","heartbeat":{"intervalMs":10000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (15, '2027-01-04 19:10:16.693798+00', 'admin', 'sync', 'hooked', 'create', NULL, '{"name":"hooked","destination":{"type":"http","connection":"receiver"},"paused":false}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (16, '2027-01-04 19:10:17.021673+00', 'admin', 'listener', 'hooked', 'create', NULL, '{"name":"hooked","eventConnectorType":"postgres-cdc","connectionAttributes":{"connection":"shop"},"topic":{"table":"hooked","filter":"[id] > 0","messageKeyExpression":"[id]"},"constants":{},"dataSyncConfig":"hooked","status":"Enabled","active":true,"route":"cluster","heartbeat":{"intervalMs":10000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (17, '2027-01-04 19:10:17.117188+00', 'admin', 'sync', 'polled', 'create', NULL, '{"name":"polled","destination":{"type":"postgres","connection":"warehouse","table":"polled","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (18, '2027-01-04 19:10:17.529534+00', 'admin', 'listener', 'polled', 'create', NULL, '{"name":"polled","eventConnectorType":"polling","connectionAttributes":{"connection":"shop"},"topic":{"cursorConfiguration":{"fromClause":"polled","cursorColumn":"id"},"delay":0.2},"constants":{},"dataSyncConfig":"polled","status":"Enabled","active":true,"route":"direct","heartbeat":{"intervalMs":1000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (19, '2027-01-04 19:10:17.59453+00', 'admin', 'sync', 'documents', 'create', NULL, '{"name":"documents","destination":{"type":"postgres","connection":"warehouse","table":"documents","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (20, '2027-01-04 19:10:17.917824+00', 'admin', 'listener', 'documents', 'create', NULL, '{"name":"documents","eventConnectorType":"mongodb","connectionAttributes":{"connection":"mongo"},"topic":{"database":"sample1","collection":"documents"},"constants":{},"dataSyncConfig":"documents","status":"Enabled","active":true,"route":"direct","heartbeat":{"intervalMs":1000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (21, '2027-01-04 19:10:18.037435+00', 'admin', 'sync', 'messages', 'create', NULL, '{"name":"messages","destination":{"type":"postgres","connection":"warehouse","table":"messages","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (22, '2027-01-04 19:10:18.406296+00', 'admin', 'listener', 'messages', 'create', NULL, '{"name":"messages","eventConnectorType":"kafka","connectionAttributes":{"connection":"broker"},"topic":{"topicName":"sample1-messages"},"constants":{},"dataSyncConfig":"messages","status":"Enabled","active":true,"route":"cluster","heartbeat":{"intervalMs":1000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (23, '2027-01-04 19:10:18.48996+00', 'admin', 'sync', 'events', 'create', NULL, '{"name":"events","destination":{"type":"postgres","connection":"warehouse","table":"events","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (24, '2027-01-04 19:10:19.148773+00', 'admin', 'listener', 'events', 'create', NULL, '{"name":"events","eventConnectorType":"salesforce-platform-event","connectionAttributes":{"connection":"org"},"topic":{"name":"Order__e"},"constants":{},"dataSyncConfig":"events","status":"Enabled","active":true,"route":"cluster","heartbeat":{"intervalMs":1000},"generation":1}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (25, '2027-01-04 19:10:22.101947+00', 'admin', 'listener', 'orders', 'verify', NULL, '{"job":"1","repair":false,"tables":null}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (26, '2027-01-04 19:10:23.007614+00', 'admin', 'listener', 'direct', 'backfill', NULL, '{"job":"2","tables":null}');
INSERT INTO millrace_store.changes OVERRIDING SYSTEM VALUE VALUES (27, '2027-01-04 19:10:23.883327+00', 'admin', 'sync', 'spread', 'update', '{"name":"spread","destination":{"type":"postgres","connection":"warehouse","table":"spread","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":false,"sweep":false,"triggers":"skip"}', '{"name":"spread","destination":{"type":"postgres","connection":"warehouse","table":"spread","auditTable":"trail"},"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve","paused":true,"sweep":false,"triggers":"skip"}');
INSERT INTO millrace_store.connections VALUES ('c16060bee501', 'shop', 'postgres', '{"url":"postgres://postgres@127.0.0.1:25068/test_281c56f8831c"}', '\x762315675cc20a40767d8c5d55ed3c5918a6c5770212fdfb9b84b4921ae2d9d2e796923d99a0256d347d36467af8b071295f6983a8cf60b439d2e44297224c8056b73ccbde5c4e9282e70689c7807cb5de130016c5cc58dccd01494b626de65e15146de033b1ae4f4984f47dab03d76f838bac27a338b4cf3af6858e80b2644ce8e1fb5cce9100cbdcf9e46a', false, 3);
INSERT INTO millrace_store.connections VALUES ('c8fbc21ff352', 'warehouse', 'postgres', '{"url":"postgres://postgres@127.0.0.1:25068/test_fc5ec506a9fc"}', '\x3b7c37cb70e93f96cdb21a66409dbae3093c2a3b89b162784c1cd105ba713f07e26c5401f8896ed9426e625d763ca77bbed8ee315d37fba65c00e65105b8e1569360d3818ffcd1af311ab356e2279656c066c702069d543b2f4d3335b1a4d2d0db244916db48ca1939fa53c59201205a6908e680058fdd8250b10ca25237183f8897f3a12628f6e57dc7b497', false, 4);
INSERT INTO millrace_store.connections VALUES ('2c95fda1b286', 'mongo', 'mongodb', '{"url":"mongodb://root@127.0.0.1:26551/?directConnection=true"}', '\x41942dbece58951ea77f112ac00c119aa8803a508426ebd71a99dd7bf8060f0ca9f38360493e26c515a0f964184a2a2832ce76fb0a5d6cf46108cd3f34ebd5892ba764c49d8f4a80e1872cb78b1bbc47049c788e5520505d4209c48b05b70333124a0d61c0ea90b8e89699ff28ba2cf634c3a70d56809a3c09d9ac9fde041f2afddc947f82ab0a3c889a5b35', false, 5);
INSERT INTO millrace_store.connections VALUES ('dce16c9d1008', 'broker', 'kafka', '{"bootstrapServers":"127.0.0.1:18126"}', '\xfc05b84f5587f6b6406c344f041c2ce5e9838954900df0ad950184379e83ed70eb6f7552e50b1a97edd167e79cb4db2c9077fdb8d5020820c54a6363dbe710b4a61a', false, 6);
INSERT INTO millrace_store.connections VALUES ('987db29b815f', 'org', 'salesforce', '{"instanceAuthUrl":"http://127.0.0.1:37531/services/oauth2/token","grantType":"client_credentials"}', '\x781eeacbb1fa88286add89a09ddbe7c379dd527a05ef13feca6bbf1006a17620ccc44d842ee658533752642f8dfcd36972649240f46cfed6d5e582ba265b1b34e88e02429bf1c38facb8dd5b3940459a00abc6dc8841a8966f563c7dc0887abae239bc036a37dca27eb14022b9cddc78c1e02c35eb1d6bee2ac18742c0faa36ae5f6b3d0f04d128420909030743b1e0f315e53726f7a330b1de5da22c4bf43c6778e8e22e931450493c4807b47f1ee4ff2065d8963016931080e04f0f05ef513fe10cf226962a94b163dac46c8a830b19dc354ad3d8d5177cc5d407c56115b7f3c1610cb4cbf081228199c0ed3aac8ee530a2fc06f15612df36717556fa14c1f4909525332f025f8', false, 7);
INSERT INTO millrace_store.connections VALUES ('b55f5b29e703', 'receiver', 'http', '{"headers":{},"url":"http://127.0.0.1:45577"}', '\x449e8cb794221a9b162c7d9b95a0bd6b983843364e72b077143cc4175393eb66e3bbe725a35a1a82fd4dcbb92c43a6f0398cfc048bac86326fa68e739e448c8437888e89e9560e49def2d22fe6286f4e7b66fce59693a3465bfb739276a25f1116c7e9aac0ca25ffc6a1', false, 8);
INSERT INTO millrace_store.connector_types VALUES ('connection', 'salesforce', 'salesforce', '3f7fe80853b0', '{"type":"salesforce","schema":{"type":"object","properties":{"instanceAuthUrl":{"type":"string","description":"Where to log in, such as https://example.my.salesforce.com, with or without /services/oauth2/token.","maxLength":4096,"x-secret":"url","x-aliases":["url"]},"grantType":{"enum":["password","client_credentials","jwt_bearer","urn:ietf:params:oauth:grant-type:jwt-bearer"],"description":"Default: jwt_bearer with a privateKey, password with a password, otherwise client_credentials."},"clientId":{"type":"string","description":"The app''s consumer key.","minLength":1,"maxLength":16384,"x-secret":"value"},"clientSecret":{"type":"string","description":"The app''s consumer secret.","minLength":1,"maxLength":16384,"x-secret":"value"},"username":{"type":"string","description":"Whom to log in as.","minLength":1,"maxLength":16384,"x-secret":"value"},"password":{"type":"string","description":"The user''s password, followed by their security token if the org asks for one.","minLength":1,"maxLength":16384,"x-secret":"value"},"privateKey":{"type":"string","description":"The RSA key of the app''s certificate, as PEM text.","minLength":1,"maxLength":16384,"x-secret":"value"},"audience":{"type":"string","description":"Of the JWT. Default: https://test.salesforce.com for a sandbox, or https://login.salesforce.com.","maxLength":4096},"apiVersion":{"type":"number","description":"Of the Salesforce APIs: 37.0 or later. Default: 62.0.","minimum":37,"maximum":999,"multipleOf":1},"tls":{"type":"object","properties":{"ca":{"type":"string","description":"The server''s certificate authority, as PEM text.","maxLength":524288},"cert":{"type":"string","description":"A client certificate, and any between it and its authority, as PEM text.","maxLength":524288},"key":{"type":"string","description":"The client certificate''s private key, as PEM text.","maxLength":524288,"x-secret":"value"},"passphrase":{"type":"string","description":"Of an encrypted key.","maxLength":1024,"x-secret":"value"}},"additionalProperties":false}},"required":["instanceAuthUrl","clientId"],"additionalProperties":false},"translates":false}', 1);
INSERT INTO millrace_store.connector_types VALUES ('source', 'salesforce-push-topic', 'salesforce', 'd63f0945188d', '{"type":"salesforce-push-topic","aliases":["Salesforce Push Topic"],"connectionTypes":["salesforce"],"schema":{"type":"object","additionalProperties":false,"required":["name"],"properties":{"filter":{"type":"string","description":"Which rows or events to pass on, such as [Status] != ''draft''."},"fields":{"type":"array","description":"The columns to pass on, each with an optional new name. Default: all.","minItems":1,"maxItems":1600,"items":{"type":"object","properties":{"column":{"type":"string","minLength":1,"maxLength":63},"alias":{"type":"string","minLength":1,"maxLength":63}},"required":["column"],"additionalProperties":false}},"messageKeyExpression":{"type":"string","description":"An expression for the key of a message."},"name":{"type":"string","description":"Up to 25 letters, digits, _ and -.","pattern":"^[\\w-]{1,25}$"},"query":{"type":"string","description":"SOQL of up to 1,300 characters, which selects Id. Left out, the push topic must exist.","maxLength":1300},"apiVersion":{"type":"number","description":"That of the query. Default: the connection''s.","minimum":21,"maximum":999,"multipleOf":1},"notifyForFields":{"enum":["All","Referenced","Select","Where"],"description":"The fields whose change is an event. Default: Referenced."},"notifyForOperationCreate":{"type":"boolean","description":"Default: true."},"notifyForOperationUpdate":{"type":"boolean","description":"Default: true."},"notifyForOperationDelete":{"type":"boolean","description":"Default: true."},"notifyForOperationUndelete":{"type":"boolean","description":"Default: true."},"id":{"type":"string","description":"Not needed: a push topic is found by its name.","maxLength":18}}},"translates":false}', 1);
INSERT INTO millrace_store.connector_types VALUES ('source', 'salesforce-platform-event', 'salesforce', '091274d24a05', '{"type":"salesforce-platform-event","aliases":["Salesforce Platform Event"],"connectionTypes":["salesforce"],"schema":{"type":"object","additionalProperties":false,"required":["name"],"properties":{"filter":{"type":"string","description":"Which rows or events to pass on, such as [Status] != ''draft''."},"fields":{"type":"array","description":"The columns to pass on, each with an optional new name. Default: all.","minItems":1,"maxItems":1600,"items":{"type":"object","properties":{"column":{"type":"string","minLength":1,"maxLength":63},"alias":{"type":"string","minLength":1,"maxLength":63}},"required":["column"],"additionalProperties":false}},"messageKeyExpression":{"type":"string","description":"An expression for the key of a message."},"name":{"type":"string","description":"The event''s API name, such as Order_Placed__e.","pattern":"^[A-Za-z]\\w{0,62}$"}}},"translates":false}', 1);
INSERT INTO millrace_store.dead_letters OVERRIDING SYSTEM VALUE VALUES ('d1fafbcc325e', 1, 1, '000001-00000000016249d0-00000001', 'insert', '{"schema":"public","name":"orders"}', '{"code":"ROW_REJECTED","message":"new row for relation \"orders\" violates check constraint \"orders_v_check\"","fix":"Correct the row at the source, or loosen the destination''s column."}', '\x000000397b226166746572223a22222c227468726f756768223a223030303030312d303030303030303030313632343964302d3030303030303031227d8280000000173030303030312d3030303030303030303136323439643000000004313136324319910cf6de3c8c8100000000000000fd7b226964223a223136333837222c22736368656d61223a227075626c6963222c226e616d65223a226f7264657273222c22636f6c756d6e73223a5b7b226e616d65223a226964222c2274797065223a22696e7465676572222c226964223a2231227d2c7b226e616d65223a2276222c2274797065223a2274657874222c226964223a2232227d2c7b226e616d65223a22656d61696c222c2274797065223a2274657874222c226964223a2233227d2c7b226e616d65223a22746f74616c222c2274797065223a226e756d65726963222c226964223a2234227d5d2c226b6579223a5b305d2c22686964696e67223a224661356571704a714b4e5375227d200000000100047400000001327400000007726566757365647400000040356432646162646362376131303566363637613766613034373238383761356134353464386135303162363932393935653961663336353661353235383862397400000013393030373139393235343734303939332e3130', NULL, NULL, '2027-01-04 19:10:21.520539+00', NULL, NULL);
INSERT INTO millrace_store.holders VALUES ('fad920de-29a2-46ad-b573-62dace0daa9b', '2027-01-04 19:10:29.611027+00', NULL);
INSERT INTO millrace_store.holders VALUES ('98ae7e6a-7b10-4cfe-a544-111f5ded4406', '2027-01-04 19:10:29.971822+00', NULL);
INSERT INTO millrace_store.holders VALUES ('27442643-5ffa-42c9-970e-08bebc167676', '2027-01-04 19:10:31.037172+00', NULL);
INSERT INTO millrace_store.holders VALUES ('0858f635-0ec1-4776-9b9d-2c7cae6fec5b', '2027-01-04 19:10:31.967288+00', NULL);
INSERT INTO millrace_store.holders VALUES ('salesforce-connector-34f1756a-90c5', '2027-01-04 19:10:37.95614+00', NULL);
INSERT INTO millrace_store.jobs OVERRIDING SYSTEM VALUE VALUES (1, 'd1fafbcc325e', 'orders', 1, 'verify', NULL, '{"repair":false,"tables":null}', 'admin', 'Succeeded', '{"step":"comparing","tables":1,"tablesDone":1,"rows":3}', '{"equal":false,"rows":3,"missing":1,"extra":0,"different":0,"unsettled":0,"samples":{"missing":[{"table":"public.orders","key":{"id":"2"}}],"extra":[],"different":[],"unsettled":[]},"tables":[{"table":"public.orders","destination":"public.orders","method":"rows","rows":3,"missing":1,"extra":0,"different":0,"unsettled":0,"samples":{"missing":[{"table":"public.orders","key":{"id":"2"}}],"extra":[],"different":[],"unsettled":[]},"leftOut":[],"notChecked":{}}],"skipped":[],"failed":[]}', NULL, NULL, 'f2574ebb-9dfe-4866-b0f5-12cd03fe11a0', '2027-01-04 19:10:27.180093+00', '2027-01-04 19:10:22.099496+00', '2027-01-04 19:10:22.904812+00');
INSERT INTO millrace_store.jobs OVERRIDING SYSTEM VALUE VALUES (2, '83f2ef970b5f', 'direct', 1, 'backfill', NULL, '{"tables":null}', 'admin', 'Succeeded', '{"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1}', '{"rows":1,"heldBack":[]}', NULL, 1799089823083, 'f2574ebb-9dfe-4866-b0f5-12cd03fe11a0', '2027-01-04 19:10:28.18161+00', '2027-01-04 19:10:22.993186+00', '2027-01-04 19:10:23.66019+00');
INSERT INTO millrace_store.leases VALUES ('deliver:a6a2beeab06b:1:1:0', '{"revision":30,"connectionIds":["987db29b815f","c8fbc21ff352"],"listener":{"id":"a6a2beeab06b","name":"events","generation":1,"generationCause":null,"replay":null,"sourceType":"salesforce-platform-event","connectionId":"987db29b815f","topic":{"name":"Order__e"},"constants":{},"syncName":"events","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":3}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":30},"sync":{"name":"events","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"events","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":27},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":0,"kind":"deliver","id":"deliver:a6a2beeab06b:1:1:0","held":false}', 30, '{987db29b815f,c8fbc21ff352}', NULL, 1799089819854, '{"position":"01a2e21c0fc8-0000000001-00000001","cursor":{"offset":5,"token":1799089819592,"position":"01a2e21c0fc8-0000000001-00000001","writtenAtMs":1799089819970},"written":"01a2e21c0fc8-0000000001-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"written":"01a2e21c0fc8-0000000001-00000001","warnings":{},"changes":1,"lagMs":19559}');
INSERT INTO millrace_store.leases VALUES ('capture:dff9ea5accc7', '{"kind":"capture","id":"capture:dff9ea5accc7","held":false,"revision":15,"connectionIds":["c16060bee501"],"connectionRevision":3,"captureId":"dff9ea5accc7","sourceType":"postgres-cdc","heartbeatIntervalMs":10000,"heartbeatTopics":[],"topicId":"4da554ded64d"}', 15, '{c16060bee501}', NULL, 1799089816310, '{"position":"000001-000000000165af50-00000000","cursor":{"history":"7727031809595462625/16384","serverStartedAt":"2027-01-04 19:09:52.129448+00","timeline":1,"epoch":1,"lsn":"000000000165af50","lastCommit":"000000000165af500003074202a859bf","slot":"sample1_301242a3_dff9ea5accc7","publicationId":"16636/16637"},"written":"000001-000000000165af50-00000000"}', '{"state":"Running","problem":null,"waitingFor":null,"retainedWalBytes":null,"maxRetainedWalBytes":null,"warnings":{"heartbeat topic":null},"retentionMs":604800000,"written":"000001-000000000165af50-00000000","claim":{"history":"7727031809595462625/16384","serverStartedAt":"2027-01-04 19:09:52.129448+00","timeline":1,"epoch":1,"lsn":"00000000015b9500","lastCommit":null,"slot":"sample1_301242a3_dff9ea5accc7","publicationId":"16636/16637","gap":null},"forfeit":null,"lastHeartbeatAt":"2027-01-04T19:10:17.778Z","changes":9,"lagMs":5}');
INSERT INTO millrace_store.leases VALUES ('deliver:d1fafbcc325e:1:1:0', '{"revision":16,"connectionIds":["c16060bee501","c8fbc21ff352"],"listener":{"id":"d1fafbcc325e","name":"orders","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"c16060bee501","topic":{"tables":[{"name":"orders","mask":{"email":"hash"}}]},"constants":{},"syncName":"orders","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"dff9ea5accc7","topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":0}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":16},"sync":{"name":"orders","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"orders","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":11},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":0,"kind":"deliver","id":"deliver:d1fafbcc325e:1:1:0","held":false}', 16, '{c16060bee501,c8fbc21ff352}', NULL, 1799089816576, '{"position":"000001-0000000001624a00-00000000","cursor":{"offset":8,"token":1799089816627,"position":"000001-0000000001624a00-00000000","writtenAtMs":1799089821423},"written":"000001-0000000001624a00-00000000"}', '{"state":"Running","problem":null,"waitingFor":null,"written":"000001-0000000001624a00-00000000","warnings":{"indexes":null},"changes":5,"lagMs":495}');
INSERT INTO millrace_store.leases VALUES ('listen:a6a2beeab06b:1', '{"revision":30,"connectionIds":["987db29b815f","c8fbc21ff352"],"listener":{"id":"a6a2beeab06b","name":"events","generation":1,"generationCause":null,"replay":null,"sourceType":"salesforce-platform-event","connectionId":"987db29b815f","topic":{"name":"Order__e"},"constants":{},"syncName":"events","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":3}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":30},"sync":{"name":"events","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"events","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":27},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"listen","id":"listen:a6a2beeab06b:1","held":false}', 30, '{987db29b815f,c8fbc21ff352}', NULL, 1799089819592, '{"position":"01a2e21c0fc8-0000000001-00000001","cursor":{"sent":"","chores":null,"copied":true,"identity":"dCNOmK_nSY-1","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"oS6K9SvbjvZ1","feed":{"stream":"00D000000000001EAA","last":{"replayId":3,"atMs":1799089801030},"startMs":0,"readThroughMs":1799089801030}},"written":"01a2e21c0fc8-0000000001-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"lanesBegan":{"layout":1,"atMs":1799089819597},"warnings":{"heartbeat topic":null,"source":null},"retentionMs":604800000,"written":"01a2e21c0fc8-0000000001-00000001","cutting":false,"sent":["01a2e21c0fc8-0000000001-00000001"],"subscriptionExpiresOn":"2027-01-07T19:00:01.030Z","copy":null,"changes":1,"lagMs":18945,"lastHeartbeatAt":"2027-01-04T19:10:25.969Z"}');
INSERT INTO millrace_store.leases VALUES ('listen:433a7c82f34d:1', '{"revision":36,"connectionIds":["c16060bee501","c8fbc21ff352"],"listener":{"id":"433a7c82f34d","name":"spread","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"c16060bee501","topic":{"table":"spread"},"constants":{},"syncName":"spread","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"dff9ea5accc7","topicId":"4da554ded64d","ordering":"key","layout":{"number":2,"request":"xKdtSHpDy5Ft","topic":{"id":"4da554ded64d","partitions":2},"ordering":"key","why":"The listener says so.","lanes":[{"partition":0,"origin":0},{"partition":1,"origin":2}],"startsAt":"000001-00000000015d6bd8-00000003","untilCopied":false,"earlier":{"changes":1,"warnings":{"indexes":null}}},"revision":32},"sync":{"name":"spread","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"spread","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":true,"lookup":null,"hasSecrets":false,"revision":36},"assigned":{"id":"4da554ded64d","partitions":2},"topicId":"4da554ded64d","partition":null,"kind":"listen","id":"listen:433a7c82f34d:1","held":false}', 36, '{c16060bee501,c8fbc21ff352}', NULL, 1799089823947, '{"position":"000001-000000000165af50-00000000","cursor":{"log":{"offset":11,"token":1799089816310,"position":"000001-000000000165af50-00000000","writtenAtMs":1799089823956},"ledger":"0ead8d31-9db8-4d09-8dd3-7671f6ecbf1c","ready":true,"copy":{"task":1,"progress":{},"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":0,"sent":"000001-00000000015d6bd8-00000003","isDone":true}},"written":"000001-000000000165af50-00000000","state":{"layout":2,"sent":["000001-000000000165af50-00000000","000001-000000000165af50-00000000"],"shapes":{"16394":"LzmzZy89bSN"}}}', '{"state":"Running","problem":null,"waitingFor":null,"lanesBegan":{"layout":2,"atMs":1799089821249},"warnings":{"heartbeat topic":null,"tables left out":null},"retentionMs":604800000,"written":"000001-000000000165af50-00000000","cutting":false,"sent":["000001-000000000165af50-00000000","000001-000000000165af50-00000000"],"copy":{"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":0,"endsAt":"000001-00000000015d6bd8-00000003"},"changes":5,"lagMs":196}');
INSERT INTO millrace_store.leases VALUES ('listen:41421ae0a301:1', '{"revision":25,"connectionIds":["c16060bee501","b55f5b29e703"],"listener":{"id":"41421ae0a301","name":"hooked","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"c16060bee501","topic":{"table":"hooked","filter":"[id] > 0","messageKeyExpression":"[id]"},"constants":{},"syncName":"hooked","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"dff9ea5accc7","topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":1}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":25},"sync":{"name":"hooked","destinationType":"http","connectionId":"b55f5b29e703","destination":{},"sweep":false,"triggers":"skip","rules":{"mode":"events","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":true,"revision":18},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"listen","id":"listen:41421ae0a301:1","held":false}', 25, '{c16060bee501,b55f5b29e703}', NULL, 1799089818335, '{"position":"000001-000000000165af50-00000000","cursor":{"log":{"offset":11,"token":1799089816310,"position":"000001-000000000165af50-00000000","writtenAtMs":1799089823956},"ledger":"dcb5091b-4f91-40cf-ada2-3e293f6b0326","ready":true,"copy":null},"written":"000001-0000000001624a00-00000000"}', '{"state":"Running","problem":null,"waitingFor":null,"lanesBegan":{"layout":1,"atMs":1799089818339},"warnings":{"heartbeat topic":null,"tables left out":null},"retentionMs":604800000,"written":"000001-0000000001624a00-00000000","cutting":false,"sent":["000001-0000000001624a00-00000000"],"copy":null,"changes":1,"lagMs":145}');
INSERT INTO millrace_store.leases VALUES ('listen:d1fafbcc325e:1', '{"revision":16,"connectionIds":["c16060bee501","c8fbc21ff352"],"listener":{"id":"d1fafbcc325e","name":"orders","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"c16060bee501","topic":{"tables":[{"name":"orders","mask":{"email":"hash"}}]},"constants":{},"syncName":"orders","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"dff9ea5accc7","topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":0}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":16},"sync":{"name":"orders","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"orders","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":11},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"listen","id":"listen:d1fafbcc325e:1","held":false}', 16, '{c16060bee501,c8fbc21ff352}', NULL, 1799089816627, '{"position":"000001-000000000165af50-00000000","cursor":{"log":{"offset":11,"token":1799089816310,"position":"000001-000000000165af50-00000000","writtenAtMs":1799089823956},"ledger":"9361c0dc-764d-4e29-944b-457defe4e59d","ready":true,"copy":{"task":1,"progress":{},"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":0,"sent":"000001-00000000015bf5c8-00000003","isDone":true}},"written":"000001-0000000001624a00-00000000"}', '{"state":"Running","problem":null,"waitingFor":null,"lanesBegan":{"layout":1,"atMs":1799089816627},"warnings":{"heartbeat topic":null,"tables left out":null},"retentionMs":604800000,"written":"000001-0000000001624a00-00000000","cutting":false,"sent":["000001-0000000001624a00-00000000"],"copy":{"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":0,"endsAt":"000001-00000000015bf5c8-00000003"},"changes":5,"lagMs":166}');
INSERT INTO millrace_store.leases VALUES ('deliver:433a7c82f34d:1:2:1', '{"revision":36,"connectionIds":["c16060bee501","c8fbc21ff352"],"listener":{"id":"433a7c82f34d","name":"spread","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"c16060bee501","topic":{"table":"spread"},"constants":{},"syncName":"spread","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"dff9ea5accc7","topicId":"4da554ded64d","ordering":"key","layout":{"number":2,"request":"xKdtSHpDy5Ft","topic":{"id":"4da554ded64d","partitions":2},"ordering":"key","why":"The listener says so.","lanes":[{"partition":0,"origin":0},{"partition":1,"origin":2}],"startsAt":"000001-00000000015d6bd8-00000003","untilCopied":false,"earlier":{"changes":1,"warnings":{"indexes":null}}},"revision":32},"sync":{"name":"spread","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"spread","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":true,"lookup":null,"hasSecrets":false,"revision":36},"assigned":{"id":"4da554ded64d","partitions":2},"topicId":"4da554ded64d","partition":1,"kind":"deliver","id":"deliver:433a7c82f34d:1:2:1","held":true}', 36, '{c16060bee501,c8fbc21ff352}', NULL, 1799089823940, '{"position":"000001-0000000001624a00-00000000","cursor":{"offset":4,"token":1799089821242,"position":"000001-0000000001624a00-00000000","writtenAtMs":1799089821802},"written":"000001-0000000001624a00-00000000"}', '{"state":"Held","problem":null,"waitingFor":null,"written":"000001-0000000001624a00-00000000","warnings":{},"changes":1,"lagMs":639}');
INSERT INTO millrace_store.leases VALUES ('deliver:41421ae0a301:1:1:0', '{"revision":25,"connectionIds":["c16060bee501","b55f5b29e703"],"listener":{"id":"41421ae0a301","name":"hooked","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"c16060bee501","topic":{"table":"hooked","filter":"[id] > 0","messageKeyExpression":"[id]"},"constants":{},"syncName":"hooked","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"dff9ea5accc7","topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":1}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":25},"sync":{"name":"hooked","destinationType":"http","connectionId":"b55f5b29e703","destination":{},"sweep":false,"triggers":"skip","rules":{"mode":"events","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":true,"revision":18},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":0,"kind":"deliver","id":"deliver:41421ae0a301:1:1:0","held":false}', 25, '{c16060bee501,b55f5b29e703}', NULL, 1799089818205, '{"position":"000001-0000000001624a00-00000000","cursor":{"offset":9,"token":1799089818335,"position":"000001-0000000001624a00-00000000","writtenAtMs":1799089821424},"written":"000001-0000000001624a00-00000000"}', '{"state":"Running","problem":null,"waitingFor":null,"written":"000001-0000000001624a00-00000000","warnings":{"retries":null},"changes":1,"lagMs":494}');
INSERT INTO millrace_store.leases VALUES ('deliver:7152315ce966:1:1:0', '{"revision":31,"connectionIds":["dce16c9d1008","c8fbc21ff352"],"listener":{"id":"7152315ce966","name":"messages","generation":1,"generationCause":null,"replay":null,"sourceType":"kafka","connectionId":"dce16c9d1008","topic":{"topicName":"sample1-messages"},"constants":{},"syncName":"messages","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":5}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":31},"sync":{"name":"messages","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"messages","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":24},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":0,"kind":"deliver","id":"deliver:7152315ce966:1:1:0","held":false}', 31, '{dce16c9d1008,c8fbc21ff352}', NULL, 1799089820285, '{"position":"01a2e21c122c-0000000001-00000001","cursor":{"offset":7,"token":1799089820204,"position":"01a2e21c122c-0000000001-00000001","writtenAtMs":1799089820786},"written":"01a2e21c122c-0000000001-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"written":"01a2e21c122c-0000000001-00000001","warnings":{},"changes":1,"lagMs":19879}');
INSERT INTO millrace_store.leases VALUES ('direct:83f2ef970b5f:1', '{"revision":17,"connectionIds":["c16060bee501","c8fbc21ff352"],"listener":{"id":"83f2ef970b5f","name":"direct","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"c16060bee501","topic":{"table":"direct"},"constants":{},"syncName":"direct","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"direct","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"dff9ea5accc7","topicId":null,"ordering":null,"layout":null,"revision":17},"sync":{"name":"direct","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"direct","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":15},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"latestRequest":1799089823083,"kind":"direct","id":"direct:83f2ef970b5f:1","held":false}', 17, '{c16060bee501,c8fbc21ff352}', NULL, 1799089823118, '{"position":"000001-000000000164b408-00000000","cursor":{"log":{"history":"7727031809595462625/16384","serverStartedAt":"2027-01-04 19:09:52.129448+00","timeline":1,"epoch":1,"lsn":"000000000164b408","lastCommit":"000000000164b40800030742029e7a88","slot":"sample1_301242a3_83f2ef970b5f_1","publicationId":"16648/16649"},"ledger":"0dacae93-b43f-4e56-8036-964704547fbe","ready":true,"copy":{"task":1,"progress":{},"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":1799089823083,"sent":"000001-000000000164b3d8-00000003","isDone":true}},"written":"000001-000000000164b3d8-00000003"}', '{"state":"Running","problem":null,"waitingFor":null,"retainedWalBytes":402224,"maxRetainedWalBytes":null,"warnings":{"heartbeat topic":null,"tables left out":null,"indexes":null,"outdated public.direct":null,"held back in public.direct":null},"written":"000001-000000000164b3d8-00000003","claim":{"history":"7727031809595462625/16384","serverStartedAt":"2027-01-04 19:09:52.129448+00","timeline":1,"epoch":1,"lsn":"00000000015e7b00","lastCommit":null,"slot":"sample1_301242a3_83f2ef970b5f_1","publicationId":"16648/16649","gap":null},"forfeit":null,"lastHeartbeatAt":"2027-01-04T19:10:23.300Z","copy":{"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":1799089823083,"endsAt":"000001-000000000164b3d8-00000003"},"changes":3,"lagMs":36}');
INSERT INTO millrace_store.leases VALUES ('direct:f7c9793ad108:1', '{"revision":21,"connectionIds":["c16060bee501","c8fbc21ff352"],"listener":{"id":"f7c9793ad108","name":"polled","generation":1,"generationCause":null,"replay":null,"sourceType":"polling","connectionId":"c16060bee501","topic":{"cursorConfiguration":{"fromClause":"polled","cursorColumn":"id"},"delay":0.2},"constants":{},"syncName":"polled","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"direct","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":null,"revision":21},"sync":{"name":"polled","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"polled","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":20},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"direct","id":"direct:f7c9793ad108:1","held":false}', 21, '{c16060bee501,c8fbc21ff352}', NULL, 1799089817715, '{"position":"01a2e21c0873-0000000003-00000001","cursor":{"sent":"","chores":{"table":null,"copies":1,"done":0,"request":0,"keysDone":0,"rows":1,"estimatedRows":null,"endsAt":"01a2e21c0873-0000000003-00000001"},"copied":true,"identity":"TD0zhKtvoXp6","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"xUKopXnmUJXY","feed":{"databaseId":"AdJkM-439YFW","place":{"value":"1"},"sent":["HBpMYUaY2QQn"],"polledAtMs":1799089824664}},"written":"01a2e21c0873-0000000003-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"maxRetainedWalBytes":null,"warnings":{"heartbeat topic":null,"source":null,"waiting":null,"outdated rows":null},"written":"01a2e21c0873-0000000003-00000001","copy":{"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":0,"endsAt":"01a2e21c0873-0000000003-00000001"},"changes":1,"lagMs":228,"lastHeartbeatAt":"2027-01-04T19:10:24.667Z"}');
INSERT INTO millrace_store.leases VALUES ('deliver:433a7c82f34d:1:2:0', '{"revision":36,"connectionIds":["c16060bee501","c8fbc21ff352"],"listener":{"id":"433a7c82f34d","name":"spread","generation":1,"generationCause":null,"replay":null,"sourceType":"postgres-cdc","connectionId":"c16060bee501","topic":{"table":"spread"},"constants":{},"syncName":"spread","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":10000,"heartbeatTopic":null,"captureId":"dff9ea5accc7","topicId":"4da554ded64d","ordering":"key","layout":{"number":2,"request":"xKdtSHpDy5Ft","topic":{"id":"4da554ded64d","partitions":2},"ordering":"key","why":"The listener says so.","lanes":[{"partition":0,"origin":0},{"partition":1,"origin":2}],"startsAt":"000001-00000000015d6bd8-00000003","untilCopied":false,"earlier":{"changes":1,"warnings":{"indexes":null}}},"revision":32},"sync":{"name":"spread","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"spread","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":true,"lookup":null,"hasSecrets":false,"revision":36},"assigned":{"id":"4da554ded64d","partitions":2},"topicId":"4da554ded64d","partition":0,"kind":"deliver","id":"deliver:433a7c82f34d:1:2:0","held":true}', 36, '{c16060bee501,c8fbc21ff352}', NULL, 1799089823942, '{"position":"000001-0000000001624a00-00000000","cursor":{"offset":2,"token":1799089821242,"position":"000001-0000000001624a00-00000000","writtenAtMs":1799089821782},"written":"000001-0000000001624a00-00000000"}', '{"state":"Held","problem":null,"waitingFor":null,"written":"000001-0000000001624a00-00000000","warnings":{},"changes":1,"lagMs":591}');
INSERT INTO millrace_store.leases VALUES ('direct:2d95564bc678:1', '{"revision":23,"connectionIds":["2c95fda1b286","c8fbc21ff352"],"listener":{"id":"2d95564bc678","name":"documents","generation":1,"generationCause":null,"replay":null,"sourceType":"mongodb","connectionId":"2c95fda1b286","topic":{"database":"sample1","collection":"documents"},"constants":{},"syncName":"documents","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"direct","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":null,"revision":23},"sync":{"name":"documents","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"documents","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":22},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"direct","id":"direct:2d95564bc678:1","held":false}', 23, '{2c95fda1b286,c8fbc21ff352}', NULL, 1799089818117, '{"position":"01a2e21c0a05-0000000003-00000001","cursor":{"sent":"","chores":{"table":null,"copies":1,"done":0,"request":0,"keysDone":0,"rows":1,"estimatedRows":1,"endsAt":"01a2e21c0a05-0000000003-00000001"},"copied":true,"identity":"PopX_uxeo0P8","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"kwJuYu2W79Ni","feed":{"token":"826B3BEE9E000000012B0429296E1404","time":"6b3bee9e00000001","collection":"117b81b1de67450f8f4383119aa8fab0","isIdle":true}},"written":"01a2e21c0a05-0000000003-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"maxRetainedWalBytes":null,"warnings":{"heartbeat topic":null,"absent":null,"source":null,"outdated rows":null},"written":"01a2e21c0a05-0000000003-00000001","copy":{"rows":1,"estimatedRows":1,"tables":1,"tablesDone":1,"request":0,"endsAt":"01a2e21c0a05-0000000003-00000001"},"changes":1,"lagMs":144,"lastHeartbeatAt":"2027-01-04T19:10:24.575Z"}');
INSERT INTO millrace_store.leases VALUES ('listen:7152315ce966:1', '{"revision":31,"connectionIds":["dce16c9d1008","c8fbc21ff352"],"listener":{"id":"7152315ce966","name":"messages","generation":1,"generationCause":null,"replay":null,"sourceType":"kafka","connectionId":"dce16c9d1008","topic":{"topicName":"sample1-messages"},"constants":{},"syncName":"messages","status":"Enabled","active":true,"started":true,"problem":null,"autoOffsetReset":null,"route":"cluster","heartbeatIntervalMs":1000,"heartbeatTopic":null,"captureId":null,"topicId":null,"ordering":null,"layout":{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":5}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}},"revision":31},"sync":{"name":"messages","destinationType":"postgres","connectionId":"c8fbc21ff352","destination":{"table":"messages","auditTable":"trail"},"sweep":false,"triggers":"skip","rules":{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"},"paused":false,"lookup":null,"hasSecrets":false,"revision":24},"assigned":{"id":"default","partitions":null},"topicId":"default","partition":null,"kind":"listen","id":"listen:7152315ce966:1","held":false}', 31, '{dce16c9d1008,c8fbc21ff352}', NULL, 1799089820204, '{"position":"01a2e21c122c-0000000001-00000001","cursor":{"sent":"","chores":null,"copied":true,"identity":"N9LmbWMKO-CL","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"Svc9OAxxUUsj","feed":{"id":"LjkLfv6cRvCu9poFSw5gpw","offsets":[1]}},"written":"01a2e21c122c-0000000001-00000001"}', '{"state":"Running","problem":null,"waitingFor":null,"lanesBegan":{"layout":1,"atMs":1799089820207},"warnings":{"heartbeat topic":null,"source":null},"retentionMs":604800000,"written":"01a2e21c122c-0000000001-00000001","cutting":false,"sent":["01a2e21c122c-0000000001-00000001"],"copy":null,"changes":1,"lagMs":19817,"lastHeartbeatAt":"2027-01-04T19:10:24.779Z"}');
INSERT INTO millrace_store.ledgers OVERRIDING SYSTEM VALUE VALUES ('listen:d1fafbcc325e:1', '9361c0dc-764d-4e29-944b-457defe4e59d', 2, '{"topic":"fnDiNjYJBpRX","tables":{"16387":{"schema":"public","name":"orders","key":[{"id":"1","name":"id"}],"declaresKey":false,"version":["BVU530oLgExY","dFnjvv3tOe1r"],"stamp":{"shape":"mWV800-FSuNZ","columns":{"1":"id","2":"v","3":"email","4":"total"},"lastNumber":4,"formerNames":[],"versions":"D3MJF5dl6CgD","files":{"16387":"16387"}},"hidden":["3"],"membership":"16636/906/16638/16387","copied":true,"proven":true}},"guarded":{"16387":"public.orders"},"tasks":[{"kind":"table","tableId":"16387"}],"request":0}');
INSERT INTO millrace_store.ledgers OVERRIDING SYSTEM VALUE VALUES ('listen:433a7c82f34d:1', '0ead8d31-9db8-4d09-8dd3-7671f6ecbf1c', 4, '{"topic":"QJFd51QWoCBF","tables":{"16394":{"schema":"public","name":"spread","key":[{"id":"1","name":"id"}],"declaresKey":false,"version":["BVU530oLgExY","dVrzz9RY5WCL"],"stamp":{"shape":"6J-gGxEb187F","columns":{"1":"id","2":"v"},"lastNumber":2,"formerNames":[],"versions":"HHSBWP3YshS3","files":{"16394":"16394"}},"hidden":[],"membership":"16636/906/16643/16394","copied":true,"proven":true}},"guarded":{},"tasks":[{"kind":"table","tableId":"16394"}],"request":0}');
INSERT INTO millrace_store.ledgers OVERRIDING SYSTEM VALUE VALUES ('listen:41421ae0a301:1', 'dcb5091b-4f91-40cf-ada2-3e293f6b0326', 7, '{"topic":"OT_O_snOjb6n","tables":{"16408":{"schema":"public","name":"hooked","key":[{"id":"1","name":"id"}],"declaresKey":false,"version":["tgA7LG8gO_Ci","5T8hczkxr1Hn"],"stamp":{"shape":"6J-gGxEb187F","columns":{"1":"id","2":"v"},"lastNumber":2,"formerNames":[],"versions":"ri2C2EAB_EDB","files":{"16408":"16408"}},"hidden":[],"membership":"16636/906/16647/16408","copied":false,"proven":true}},"guarded":{},"tasks":[],"request":0}');
INSERT INTO millrace_store.ledgers OVERRIDING SYSTEM VALUE VALUES ('direct:83f2ef970b5f:1', '0dacae93-b43f-4e56-8036-964704547fbe', 9, '{"topic":"nRZefPpeRP-k","tables":{"16401":{"schema":"public","name":"direct","key":[{"id":"1","name":"id"}],"declaresKey":false,"version":["BVU530oLgExY","dVrzz9RY5WCL"],"stamp":{"shape":"6J-gGxEb187F","columns":{"1":"id","2":"v"},"lastNumber":2,"formerNames":[],"versions":"CGDRVOUBRtkk","files":{"16401":"16401"}},"hidden":[],"membership":"16648/1063/16650/16401","copied":true,"proven":true}},"guarded":{},"tasks":[{"kind":"table","tableId":"16401"}],"request":1799089823083}');
INSERT INTO millrace_store.listeners VALUES ('d1fafbcc325e', 'orders', 1, NULL, NULL, 'postgres-cdc', 'c16060bee501', '{"tables":[{"name":"orders","mask":{"email":"hash"}}]}', '{}', 'orders', 'Enabled', true, true, NULL, NULL, 'cluster', 10000, NULL, 'dff9ea5accc7', NULL, NULL, '{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":0}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}}', 16, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('f7c9793ad108', 'polled', 1, NULL, NULL, 'polling', 'c16060bee501', '{"cursorConfiguration":{"fromClause":"polled","cursorColumn":"id"},"delay":0.2}', '{}', 'polled', 'Enabled', true, true, NULL, NULL, 'direct', 1000, NULL, NULL, NULL, NULL, NULL, 21, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('2d95564bc678', 'documents', 1, NULL, NULL, 'mongodb', '2c95fda1b286', '{"database":"sample1","collection":"documents"}', '{}', 'documents', 'Enabled', true, true, NULL, NULL, 'direct', 1000, NULL, NULL, NULL, NULL, NULL, 23, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('41421ae0a301', 'hooked', 1, NULL, NULL, 'postgres-cdc', 'c16060bee501', '{"table":"hooked","filter":"[id] > 0","messageKeyExpression":"[id]"}', '{}', 'hooked', 'Enabled', true, true, NULL, NULL, 'cluster', 10000, NULL, 'dff9ea5accc7', NULL, NULL, '{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"On the default topic a listener keeps to one partition, for larger batches.","lanes":[{"partition":0,"origin":1}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}}', 25, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('a6a2beeab06b', 'events', 1, NULL, NULL, 'salesforce-platform-event', '987db29b815f', '{"name":"Order__e"}', '{}', 'events', 'Enabled', true, true, NULL, NULL, 'cluster', 1000, NULL, NULL, NULL, NULL, '{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":3}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}}', 30, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('7152315ce966', 'messages', 1, NULL, NULL, 'kafka', 'dce16c9d1008', '{"topicName":"sample1-messages"}', '{}', 'messages', 'Enabled', true, true, NULL, NULL, 'cluster', 1000, NULL, NULL, NULL, NULL, '{"number":1,"request":"70k4SPfGt1cE","topic":{"id":"default","partitions":null},"ordering":"total","why":"It keeps to one partition, because its source need not repeat its events in the same order, so each batch has to arrive whole or not at all.","lanes":[{"partition":0,"origin":5}],"startsAt":"","untilCopied":false,"earlier":{"changes":0,"warnings":{}}}', 31, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('433a7c82f34d', 'spread', 1, NULL, NULL, 'postgres-cdc', 'c16060bee501', '{"table":"spread"}', '{}', 'spread', 'Enabled', true, true, NULL, NULL, 'cluster', 10000, NULL, 'dff9ea5accc7', '4da554ded64d', 'key', '{"number":2,"request":"xKdtSHpDy5Ft","topic":{"id":"4da554ded64d","partitions":2},"ordering":"key","why":"The listener says so.","lanes":[{"partition":0,"origin":0},{"partition":1,"origin":2}],"startsAt":"000001-00000000015d6bd8-00000003","untilCopied":false,"earlier":{"changes":1,"warnings":{"indexes":null}}}', 32, NULL, NULL, 0, NULL);
INSERT INTO millrace_store.listeners VALUES ('83f2ef970b5f', 'direct', 1, NULL, NULL, 'postgres-cdc', 'c16060bee501', '{"table":"direct"}', '{}', 'direct', 'Enabled', true, true, NULL, NULL, 'direct', 10000, NULL, 'dff9ea5accc7', NULL, NULL, NULL, 17, NULL, NULL, 1799089823083, 1);
INSERT INTO millrace_store.migrations VALUES (1, 1, 'CreateStore0000000000001');
INSERT INTO millrace_store.store VALUES ('301242a3', 36, '\xb6a3aecaf58228d9d2feacd7f2c38b6255fc20608c25b667cef69ae4df46b4480449fa466b45d982e8b7de904025edb04a5d58ee1a1a5c553e38479f8d43cd7956cfefa65986c706f88843671dbf2ea55753192b99a8');
INSERT INTO millrace_store.syncs VALUES ('orders', 'postgres', 'c8fbc21ff352', '{"table":"orders","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 11);
INSERT INTO millrace_store.syncs VALUES ('direct', 'postgres', 'c8fbc21ff352', '{"table":"direct","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 15);
INSERT INTO millrace_store.syncs VALUES ('hooked', 'http', 'b55f5b29e703', '{}', false, 'skip', '{"mode":"events","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, true, '\x8a6a20fc526852aec583ee8b3b112102c446f35aa4fba29c02793d92ffc6bde41b96fe9df0aa8cab1f2a90ac673b9693c1a069ab50d2abbdfe45203cf4441e3b1f8e2965f7a9ae44cceb14e0d3b6c5c285cb77f952c1b10a7a7c27da2038beb121138d51797a57c223c1793f7ac4e4e4b3c8', 18);
INSERT INTO millrace_store.syncs VALUES ('polled', 'postgres', 'c8fbc21ff352', '{"table":"polled","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 20);
INSERT INTO millrace_store.syncs VALUES ('documents', 'postgres', 'c8fbc21ff352', '{"table":"documents","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 22);
INSERT INTO millrace_store.syncs VALUES ('messages', 'postgres', 'c8fbc21ff352', '{"table":"messages","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 24);
INSERT INTO millrace_store.syncs VALUES ('events', 'postgres', 'c8fbc21ff352', '{"table":"events","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', false, NULL, false, NULL, 27);
INSERT INTO millrace_store.syncs VALUES ('spread', 'postgres', 'c8fbc21ff352', '{"table":"spread","auditTable":"trail"}', false, 'skip', '{"mode":"mirror","onNew":"insert","onChanged":"update","onDropped":"delete","onSchemaChange":"evolve"}', true, NULL, false, NULL, 36);
INSERT INTO millrace_store.tokens VALUES ('reader', 'viewer', 'd827bf819d1f1548905d12111f296fa6361697fad2979b803ce86ee6521cc01c');
INSERT INTO millrace_store.topics VALUES ('4da554ded64d', 'wide', 'Medium', 9);
SELECT pg_catalog.setval('millrace_store.changes_id_seq', 27, true);
SELECT pg_catalog.setval('millrace_store.dead_letters_id_seq', 1, true);
SELECT pg_catalog.setval('millrace_store.jobs_id_seq', 2, true);
SELECT pg_catalog.setval('millrace_store.ledgers_number_seq', 9, true);
SELECT pg_catalog.setval('millrace_store.migrations_id_seq', 1, true);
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
ALTER TABLE ONLY millrace_store.store
    ADD CONSTRAINT store_pkey PRIMARY KEY (id);
ALTER TABLE ONLY millrace_store.syncs
    ADD CONSTRAINT syncs_pkey PRIMARY KEY (name);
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
