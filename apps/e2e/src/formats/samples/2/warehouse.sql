CREATE SCHEMA millrace;
CREATE FUNCTION millrace.advance(text, text, bigint, text, text, text, boolean) RETURNS void
    LANGUAGE plpgsql
    AS $_$
  begin
    if not $7 then raise sqlstate 'MR002' using message = 'the table was replaced, or another listener has begun to fill it'; end if;
    update millrace.marks m set position = $5, cursor = $6
      where m.writer = $1 and m.pump = $2 and m.token = $3 and coalesce(m.position, '') = $4;
    if not found then raise sqlstate 'MR001' using message = 'the mark has moved'; end if;
  end $_$;
CREATE FUNCTION millrace.require_no_triggers(plain oid[], partitioned oid[]) RETURNS void
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
  begin
    if exists (select from pg_catalog.pg_trigger where tgrelid = any(plain) and not tgisinternal and tgenabled = 'O')
      or (partitioned <> '{}' and exists (select from pg_catalog.pg_trigger, pg_catalog.pg_partition_ancestors(tgrelid) up
        where not tgisinternal and tgenabled = 'O' and up.relid::oid = any(partitioned)))
    then raise sqlstate 'MR002' using message = 'a table has got a trigger, and is opened anew'; end if;
  end $$;
CREATE FUNCTION millrace.require_rows(boolean) RETURNS void
    LANGUAGE plpgsql
    AS $_$
  begin
    if not $1 then raise sqlstate 'MR003' using message = 'a row to be updated is missing'; end if;
  end $_$;
CREATE TABLE millrace.claims (
    writer text NOT NULL,
    schema text NOT NULL,
    name text NOT NULL,
    generation integer NOT NULL,
    relation regclass NOT NULL,
    constants json NOT NULL,
    exclusive boolean NOT NULL,
    memory json NOT NULL,
    indexes text,
    spared boolean DEFAULT false NOT NULL,
    CONSTRAINT claims_indexes_check CHECK ((indexes = ANY (ARRAY['after copy'::text, 'due'::text])))
);
CREATE TABLE millrace.marks (
    writer text NOT NULL,
    pump text NOT NULL,
    generation integer NOT NULL,
    token bigint NOT NULL,
    "position" text,
    cursor text
);
COMMENT ON TABLE millrace.marks IS 'Millrace format 1';
CREATE TABLE public.direct (
    id integer NOT NULL,
    v text
);
CREATE TABLE public.documents (
    _id text NOT NULL,
    document jsonb
);
CREATE TABLE public.events (
    "EventUuid" text NOT NULL,
    "ReplayId" bigint,
    "CreatedDate" timestamp with time zone,
    "CreatedById" text,
    "Code__c" text
);
CREATE TABLE public.messages (
    key text NOT NULL,
    document jsonb
);
CREATE TABLE public.orders (
    id integer NOT NULL,
    v text,
    email text,
    total numeric,
    CONSTRAINT orders_v_check CHECK ((v <> 'refused'::text))
);
CREATE TABLE public.polled (
    id integer NOT NULL,
    v text
);
CREATE TABLE public.spread (
    id integer NOT NULL,
    v text
);
CREATE TABLE public.trail (
    "position" text NOT NULL COLLATE pg_catalog."C",
    op text,
    committed_at timestamp with time zone,
    listener text NOT NULL COLLATE pg_catalog."C",
    source_table text,
    transaction_id text,
    key jsonb,
    before jsonb,
    after jsonb
);
INSERT INTO millrace.claims VALUES ('f1cd6e2a_3f81f92daefa', 'public', 'orders', 1, 'public.orders', '{}', true, '{"source":{"id":"16387","schema":"public","name":"orders"},"relation":"16654","mapped":false,"columns":[{"id":"1","name":"id","types":["integer"],"number":1},{"id":"2","name":"v","types":["text"],"number":2},{"id":"3","name":"email","types":["text"],"number":3},{"id":"4","name":"total","types":["numeric"],"number":4}],"key":["id"]}', NULL, false);
INSERT INTO millrace.claims VALUES ('f1cd6e2a_de60ab2b03fe', 'public', 'events', 1, 'public.events', '{}', true, '{"source":{"id":"9zpVZ1IbxQNZ","schema":"salesforce","name":"Order__e"},"relation":"16676","mapped":false,"columns":[{"name":"EventUuid","types":["text"],"number":1},{"name":"ReplayId","types":["bigint"],"number":2},{"name":"CreatedDate","types":["timestamp with time zone"],"number":3},{"name":"CreatedById","types":["text"],"number":4},{"name":"Code__c","types":["text"],"number":5}],"key":["EventUuid"]}', 'after copy', false);
INSERT INTO millrace.claims VALUES ('f1cd6e2a_40bfed94c868', 'public', 'polled', 1, 'public.polled', '{}', true, '{"source":{"id":"mnq6-blVeXG2","schema":"public","name":"polled"},"relation":"16669","mapped":false,"columns":[{"name":"id","types":["integer"],"number":1},{"name":"v","types":["text"],"number":2}],"key":["id"]}', 'due', false);
INSERT INTO millrace.claims VALUES ('f1cd6e2a_b5a8681c5477', 'public', 'documents', 1, 'public.documents', '{}', true, '{"source":{"id":"PDYGOl7edeMt","schema":"sample2","name":"documents"},"relation":"16661","mapped":false,"columns":[{"name":"_id","types":["text"],"number":1},{"name":"document","types":["jsonb"],"number":2}],"key":["_id"]}', 'due', false);
INSERT INTO millrace.claims VALUES ('f1cd6e2a_b52aadf8f318', 'public', 'messages', 1, 'public.messages', '{}', true, '{"source":{"id":"NC2vomL2dRGn","schema":"public","name":"sample2_messages"},"relation":"16693","mapped":false,"columns":[{"name":"key","types":["text"],"number":1},{"name":"document","types":["jsonb"],"number":2}],"key":["key"]}', 'after copy', false);
INSERT INTO millrace.claims VALUES ('f1cd6e2a_aa2416823baf', 'public', 'spread', 1, 'public.spread', '{}', true, '{"source":{"id":"16394","schema":"public","name":"spread"},"relation":"16685","mapped":false,"columns":[{"id":"1","name":"id","types":["integer"],"number":1},{"id":"2","name":"v","types":["text"],"number":2}],"key":["id"]}', NULL, false);
INSERT INTO millrace.claims VALUES ('f1cd6e2a_ced102f2a882', 'public', 'direct', 1, 'public.direct', '{}', true, '{"source":{"id":"16401","schema":"public","name":"direct"},"relation":"16700","mapped":false,"columns":[{"id":"1","name":"id","types":["integer"],"number":1},{"id":"2","name":"v","types":["text"],"number":2}],"key":["id"]}', NULL, false);
INSERT INTO millrace.marks VALUES ('f1cd6e2a_ced102f2a882', 'direct:ced102f2a882:1', 1, 1799090582364, '000001-00000000016671f8-00000003', '{"log":{"history":"7727035131604507889/16385","serverStartedAt":"2027-01-04 19:22:43.774732+00","timeline":1,"epoch":1,"lsn":"0000000001666a30","lastCommit":"000000000165cf30000307422fd563cd","slot":"sample2_f1cd6e2a_ced102f2a882_1","publicationId":"16683/16684"},"ledger":"172e6ece-729a-4a63-b09c-c1876501e22c","ready":true,"copy":{"task":1,"progress":{},"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":1799090582323,"sent":"000001-00000000016671f8-00000003","isDone":true}}');
INSERT INTO millrace.marks VALUES ('f1cd6e2a_de60ab2b03fe', 'deliver:de60ab2b03fe:1:1:0', 1, 1799090579029, '01a2e227a518-0000000001-00000001', '{"offset":5,"token":1799090578712,"position":"01a2e227a518-0000000001-00000001","writtenAtMs":1799090579208}');
INSERT INTO millrace.marks VALUES ('f1cd6e2a_40bfed94c868', 'direct:40bfed94c868:1', 1, 1799090576538, '01a2e2279c9a-0000000003-00000001', '{"sent":"","chores":{"table":null,"copies":1,"done":0,"request":0,"keysDone":0,"rows":1,"estimatedRows":null,"endsAt":"01a2e2279c9a-0000000003-00000001"},"copied":true,"identity":"TD0zhKtvoXp6","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"xUKopXnmUJXY","feed":{"databaseId":"UKobsN2fJ7VT","place":{"value":"1"},"sent":["HBpMYUaY2QQn"],"polledAtMs":1799090579518}}');
INSERT INTO millrace.marks VALUES ('f1cd6e2a_b5a8681c5477', 'direct:b5a8681c5477:1', 1, 1799090576875, '01a2e2279deb-0000000003-00000001', '{"sent":"","chores":{"table":null,"copies":1,"done":0,"request":0,"keysDone":0,"rows":1,"estimatedRows":1,"endsAt":"01a2e2279deb-0000000003-00000001"},"copied":true,"identity":"oYYBstXeu0cS","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"kwJuYu2W79Ni","feed":{"token":"826B3BF185000000032B0429296E1404","time":"6b3bf18500000003","collection":"82d96b4582a14760b8423c6d83a3bf6c","isIdle":true}}');
INSERT INTO millrace.marks VALUES ('f1cd6e2a_b52aadf8f318', 'deliver:b52aadf8f318:1:1:0', 1, 1799090579297, '01a2e227a678-0000000001-00000001', '{"offset":7,"token":1799090579064,"position":"01a2e227a678-0000000001-00000001","writtenAtMs":1799090579785}');
INSERT INTO millrace.marks VALUES ('f1cd6e2a_3f81f92daefa', 'deliver:3f81f92daefa:1:1:0', 1, 1799090575419, '000001-000000000163fe78-00000000', '{"offset":8,"token":1799090575835,"position":"000001-000000000163fe78-00000000","writtenAtMs":1799090580789}');
INSERT INTO millrace.marks VALUES ('f1cd6e2a_aa2416823baf', 'deliver:aa2416823baf:1:2:0', 1, 1799090580497, '000001-000000000163fe78-00000000', '{"offset":2,"token":1799090580451,"position":"000001-000000000163fe78-00000000","writtenAtMs":1799090580939}');
INSERT INTO millrace.marks VALUES ('f1cd6e2a_aa2416823baf', 'deliver:aa2416823baf:1:2:1', 1, 1799090580511, '000001-000000000163fe78-00000000', '{"offset":4,"token":1799090580451,"position":"000001-000000000163fe78-00000000","writtenAtMs":1799090580968}');
INSERT INTO public.direct VALUES (1, 'changed');
INSERT INTO public.documents VALUES ('1', '{"_id": 1}');
INSERT INTO public.events VALUES ('4463107f-219a-4ff7-a1c4-05ec65e10aa5', 3, '2027-01-04 19:22:45.885+00', '005000000000001AAA', '1');
INSERT INTO public.messages VALUES ('1', '{"id": 1}');
INSERT INTO public.orders VALUES (1, 'one', '89cce1b23bcb7e06dd8837dbe774639d3667bbe62594c4e1787c969a192a57dd', 9007199254740993.10);
INSERT INTO public.orders VALUES (3, 'Größe	"3"', '89cce1b23bcb7e06dd8837dbe774639d3667bbe62594c4e1787c969a192a57dd', 9007199254740993.10);
INSERT INTO public.polled VALUES (1, 'one');
INSERT INTO public.spread VALUES (1, 'one');
INSERT INTO public.spread VALUES (3, 'three');
INSERT INTO public.spread VALUES (2, 'two');
INSERT INTO public.trail VALUES ('0001-000001-00000000015d8310-00000002', 'copy', '2027-01-04 19:22:58.456969+00', 'orders', 'public.orders', '1007', '{"id": 1}', NULL, '{"v": "one", "id": 1, "email": "89cce1b23bcb7e06dd8837dbe774639d3667bbe62594c4e1787c969a192a57dd", "total": 9007199254740993.10}');
INSERT INTO public.trail VALUES ('0001-01a2e227a518-0000000001-00000001', 'insert', '2027-01-04 19:22:45.885+00', 'events', 'salesforce."Order__e"', '4463107f-219a-4ff7-a1c4-05ec65e10aa5', '{"EventUuid": "4463107f-219a-4ff7-a1c4-05ec65e10aa5"}', NULL, '{"Code__c": "1", "ReplayId": 3, "EventUuid": "4463107f-219a-4ff7-a1c4-05ec65e10aa5", "CreatedById": "005000000000001AAA", "CreatedDate": "2027-01-04 19:22:45.885+00"}');
INSERT INTO public.trail VALUES ('0001-01a2e2279c9a-0000000002-00000001', 'copy', '2027-01-04 19:22:59.564+00', 'polled', 'public.polled', 'copy-1-1', '{"id": 1}', NULL, '{"v": "one", "id": 1}');
INSERT INTO public.trail VALUES ('0001-01a2e2279deb-0000000002-00000001', 'copy', '2027-01-04 19:22:59.517+00', 'documents', 'sample2.documents', 'copy-1-1', '{"_id": "1"}', NULL, '{"_id": "1", "document": {"_id": 1}}');
INSERT INTO public.trail VALUES ('0001-000001-00000000015d81c0-00000002', 'copy', '2027-01-04 19:22:58.408874+00', 'spread', 'public.spread', '1005', '{"id": 1}', NULL, '{"v": "one", "id": 1}');
INSERT INTO public.trail VALUES ('0001-000001-000000000161e240-00000002', 'copy', '2027-01-04 19:22:59.801325+00', 'direct', 'public.direct', '1143', '{"id": 1}', NULL, '{"v": "one", "id": 1}');
INSERT INTO public.trail VALUES ('0001-01a2e227a678-0000000001-00000001', 'update', '2027-01-04 19:22:45.861+00', 'messages', 'public.sample2_messages', '0:0@fZAYer5L', '{"key": "1"}', NULL, '{"key": "1", "document": {"id": 1}}');
INSERT INTO public.trail VALUES ('0001-000001-000000000163fe48-00000001', 'update', '2027-01-04 19:23:00.686654+00', 'direct', 'public.direct', '1211', '{"id": 1}', NULL, '{"v": "changed", "id": 1}');
INSERT INTO public.trail VALUES ('0001-000001-000000000163fe48-00000002', 'insert', '2027-01-04 19:23:00.686654+00', 'orders', 'public.orders', '1211', '{"id": 3}', NULL, '{"v": "Größe\t\"3\"", "id": 3, "email": "89cce1b23bcb7e06dd8837dbe774639d3667bbe62594c4e1787c969a192a57dd", "total": 9007199254740993.10}');
INSERT INTO public.trail VALUES ('0001-000001-000000000163fe48-00000003', 'insert', '2027-01-04 19:23:00.686654+00', 'orders', 'public.orders', '1211', '{"id": 4}', NULL, '{"v": null, "id": 4, "email": "89cce1b23bcb7e06dd8837dbe774639d3667bbe62594c4e1787c969a192a57dd", "total": 9007199254740993.10}');
INSERT INTO public.trail VALUES ('0001-000001-000000000163fe48-00000004', 'delete', '2027-01-04 19:23:00.686654+00', 'orders', 'public.orders', '1211', '{"id": 4}', '{"id": 4}', NULL);
INSERT INTO public.trail VALUES ('0001-000001-000000000163fe48-00000007', 'insert', '2027-01-04 19:23:00.686654+00', 'spread', 'public.spread', '1211', '{"id": 3}', NULL, '{"v": "three", "id": 3}');
INSERT INTO public.trail VALUES ('0001-000001-000000000163fe48-00000006', 'insert', '2027-01-04 19:23:00.686654+00', 'spread', 'public.spread', '1211', '{"id": 2}', NULL, '{"v": "two", "id": 2}');
INSERT INTO public.trail VALUES ('0001-000001-00000000016671f8-00000002', 'copy', '2027-01-04 19:23:02.573357+00', 'direct', 'public.direct', '1328', '{"id": 1}', NULL, '{"v": "changed", "id": 1}');
ALTER TABLE ONLY millrace.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (writer, schema, name);
ALTER TABLE ONLY millrace.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (writer, pump);
ALTER TABLE ONLY public.direct
    ADD CONSTRAINT direct_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (_id);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY ("EventUuid");
ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.polled
    ADD CONSTRAINT polled_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.spread
    ADD CONSTRAINT spread_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.trail
    ADD CONSTRAINT trail_pkey PRIMARY KEY (listener, "position");
