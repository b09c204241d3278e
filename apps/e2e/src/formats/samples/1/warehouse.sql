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
INSERT INTO millrace.claims VALUES ('301242a3_d1fafbcc325e', 'public', 'orders', 1, 'public.orders', '{}', true, '{"source":{"id":"16387","schema":"public","name":"orders"},"relation":"16639","mapped":false,"columns":[{"id":"1","name":"id","types":["integer"],"number":1},{"id":"2","name":"v","types":["text"],"number":2},{"id":"3","name":"email","types":["text"],"number":3},{"id":"4","name":"total","types":["numeric"],"number":4}],"key":["id"]}', NULL, false);
INSERT INTO millrace.claims VALUES ('301242a3_a6a2beeab06b', 'public', 'events', 1, 'public.events', '{}', true, '{"source":{"id":"9zpVZ1IbxQNZ","schema":"salesforce","name":"Order__e"},"relation":"16658","mapped":false,"columns":[{"name":"EventUuid","types":["text"],"number":1},{"name":"ReplayId","types":["bigint"],"number":2},{"name":"CreatedDate","types":["timestamp with time zone"],"number":3},{"name":"CreatedById","types":["text"],"number":4},{"name":"Code__c","types":["text"],"number":5}],"key":["EventUuid"]}', 'after copy', false);
INSERT INTO millrace.claims VALUES ('301242a3_f7c9793ad108', 'public', 'polled', 1, 'public.polled', '{}', true, '{"source":{"id":"mnq6-blVeXG2","schema":"public","name":"polled"},"relation":"16665","mapped":false,"columns":[{"name":"id","types":["integer"],"number":1},{"name":"v","types":["text"],"number":2}],"key":["id"]}', 'due', false);
INSERT INTO millrace.claims VALUES ('301242a3_2d95564bc678', 'public', 'documents', 1, 'public.documents', '{}', true, '{"source":{"id":"thqSNzovrYq4","schema":"sample1","name":"documents"},"relation":"16679","mapped":false,"columns":[{"name":"_id","types":["text"],"number":1},{"name":"document","types":["jsonb"],"number":2}],"key":["_id"]}', 'due', false);
INSERT INTO millrace.claims VALUES ('301242a3_7152315ce966', 'public', 'messages', 1, 'public.messages', '{}', true, '{"source":{"id":"E5x09_JbsvAk","schema":"public","name":"sample1_messages"},"relation":"16687","mapped":false,"columns":[{"name":"key","types":["text"],"number":1},{"name":"document","types":["jsonb"],"number":2}],"key":["key"]}', 'after copy', false);
INSERT INTO millrace.claims VALUES ('301242a3_433a7c82f34d', 'public', 'spread', 1, 'public.spread', '{}', true, '{"source":{"id":"16394","schema":"public","name":"spread"},"relation":"16672","mapped":false,"columns":[{"id":"1","name":"id","types":["integer"],"number":1},{"id":"2","name":"v","types":["text"],"number":2}],"key":["id"]}', NULL, false);
INSERT INTO millrace.claims VALUES ('301242a3_83f2ef970b5f', 'public', 'direct', 1, 'public.direct', '{}', true, '{"source":{"id":"16401","schema":"public","name":"direct"},"relation":"16651","mapped":false,"columns":[{"id":"1","name":"id","types":["integer"],"number":1},{"id":"2","name":"v","types":["text"],"number":2}],"key":["id"]}', NULL, false);
INSERT INTO millrace.marks VALUES ('301242a3_83f2ef970b5f', 'direct:83f2ef970b5f:1', 1, 1799089823118, '000001-000000000164b3d8-00000003', '{"log":{"history":"7727031809595462625/16384","serverStartedAt":"2027-01-04 19:09:52.129448+00","timeline":1,"epoch":1,"lsn":"000000000164a930","lastCommit":"00000000016422800003074202962baa","slot":"sample1_301242a3_83f2ef970b5f_1","publicationId":"16648/16649"},"ledger":"0dacae93-b43f-4e56-8036-964704547fbe","ready":true,"copy":{"task":1,"progress":{},"rows":1,"estimatedRows":null,"tables":1,"tablesDone":1,"request":1799089823083,"sent":"000001-000000000164b3d8-00000003","isDone":true}}');
INSERT INTO millrace.marks VALUES ('301242a3_a6a2beeab06b', 'deliver:a6a2beeab06b:1:1:0', 1, 1799089819854, '01a2e21c0fc8-0000000001-00000001', '{"offset":5,"token":1799089819592,"position":"01a2e21c0fc8-0000000001-00000001","writtenAtMs":1799089819970}');
INSERT INTO millrace.marks VALUES ('301242a3_f7c9793ad108', 'direct:f7c9793ad108:1', 1, 1799089817715, '01a2e21c0873-0000000003-00000001', '{"sent":"","chores":{"table":null,"copies":1,"done":0,"request":0,"keysDone":0,"rows":1,"estimatedRows":null,"endsAt":"01a2e21c0873-0000000003-00000001"},"copied":true,"identity":"TD0zhKtvoXp6","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"xUKopXnmUJXY","feed":{"databaseId":"AdJkM-439YFW","place":{"value":"1"},"sent":["HBpMYUaY2QQn"],"polledAtMs":1799089820489}}');
INSERT INTO millrace.marks VALUES ('301242a3_2d95564bc678', 'direct:2d95564bc678:1', 1, 1799089818117, '01a2e21c0a05-0000000003-00000001', '{"sent":"","chores":{"table":null,"copies":1,"done":0,"request":0,"keysDone":0,"rows":1,"estimatedRows":1,"endsAt":"01a2e21c0a05-0000000003-00000001"},"copied":true,"identity":"PopX_uxeo0P8","version":["BVU530oLgExY","dVrzz9RY5WCL"],"columns":"kwJuYu2W79Ni","feed":{"token":"826B3BEE94000000022B0429296E1404","time":"6b3bee9400000002","collection":"117b81b1de67450f8f4383119aa8fab0","isIdle":true}}');
INSERT INTO millrace.marks VALUES ('301242a3_7152315ce966', 'deliver:7152315ce966:1:1:0', 1, 1799089820285, '01a2e21c122c-0000000001-00000001', '{"offset":7,"token":1799089820204,"position":"01a2e21c122c-0000000001-00000001","writtenAtMs":1799089820786}');
INSERT INTO millrace.marks VALUES ('301242a3_d1fafbcc325e', 'deliver:d1fafbcc325e:1:1:0', 1, 1799089816576, '000001-0000000001624a00-00000000', '{"offset":8,"token":1799089816627,"position":"000001-0000000001624a00-00000000","writtenAtMs":1799089821423}');
INSERT INTO millrace.marks VALUES ('301242a3_433a7c82f34d', 'deliver:433a7c82f34d:1:2:0', 1, 1799089821316, '000001-0000000001624a00-00000000', '{"offset":2,"token":1799089821242,"position":"000001-0000000001624a00-00000000","writtenAtMs":1799089821782}');
INSERT INTO millrace.marks VALUES ('301242a3_433a7c82f34d', 'deliver:433a7c82f34d:1:2:1', 1, 1799089821316, '000001-0000000001624a00-00000000', '{"offset":4,"token":1799089821242,"position":"000001-0000000001624a00-00000000","writtenAtMs":1799089821802}');
INSERT INTO public.direct VALUES (1, 'changed');
INSERT INTO public.documents VALUES ('1', '{"_id": 1}');
INSERT INTO public.events VALUES ('b64729ea-192c-4e69-b58c-69b3c70fd1a5', 3, '2027-01-04 19:10:01.03+00', '005000000000001AAA', '1');
INSERT INTO public.messages VALUES ('1', '{"id": 1}');
INSERT INTO public.orders VALUES (1, 'one', '5d2dabdcb7a105f667a7fa0472887a5a454d8a501b692995e9af3656a52588b9', 9007199254740993.10);
INSERT INTO public.orders VALUES (3, 'Größe	"3"', '5d2dabdcb7a105f667a7fa0472887a5a454d8a501b692995e9af3656a52588b9', 9007199254740993.10);
INSERT INTO public.polled VALUES (1, 'one');
INSERT INTO public.spread VALUES (1, 'one');
INSERT INTO public.spread VALUES (3, 'three');
INSERT INTO public.spread VALUES (2, 'two');
INSERT INTO public.trail VALUES ('0001-000001-00000000015bf5c8-00000002', 'copy', '2027-01-04 19:10:18.231089+00', 'orders', 'public.orders', '935', '{"id": 1}', NULL, '{"v": "one", "id": 1, "email": "5d2dabdcb7a105f667a7fa0472887a5a454d8a501b692995e9af3656a52588b9", "total": 9007199254740993.10}');
INSERT INTO public.trail VALUES ('0001-000001-00000000015ede28-00000002', 'copy', '2027-01-04 19:10:20.30946+00', 'direct', 'public.direct', '1086', '{"id": 1}', NULL, '{"v": "one", "id": 1}');
INSERT INTO public.trail VALUES ('0001-01a2e21c0fc8-0000000001-00000001', 'insert', '2027-01-04 19:10:01.03+00', 'events', 'salesforce."Order__e"', 'b64729ea-192c-4e69-b58c-69b3c70fd1a5', '{"EventUuid": "b64729ea-192c-4e69-b58c-69b3c70fd1a5"}', NULL, '{"Code__c": "1", "ReplayId": 3, "EventUuid": "b64729ea-192c-4e69-b58c-69b3c70fd1a5", "CreatedById": "005000000000001AAA", "CreatedDate": "2027-01-04 19:10:01.03+00"}');
INSERT INTO public.trail VALUES ('0001-000001-00000000015d6bd8-00000002', 'copy', '2027-01-04 19:10:19.499025+00', 'spread', 'public.spread', '1014', '{"id": 1}', NULL, '{"v": "one", "id": 1}');
INSERT INTO public.trail VALUES ('0001-01a2e21c0873-0000000002-00000001', 'copy', '2027-01-04 19:10:20.511+00', 'polled', 'public.polled', 'copy-1-1', '{"id": 1}', NULL, '{"v": "one", "id": 1}');
INSERT INTO public.trail VALUES ('0001-01a2e21c0a05-0000000002-00000001', 'copy', '2027-01-04 19:10:20.616+00', 'documents', 'sample1.documents', 'copy-1-1', '{"_id": "1"}', NULL, '{"_id": "1", "document": {"_id": 1}}');
INSERT INTO public.trail VALUES ('0001-01a2e21c122c-0000000001-00000001', 'update', '2027-01-04 19:10:00.98+00', 'messages', 'public.sample1_messages', '0:0@LjkLfv6c', '{"key": "1"}', NULL, '{"key": "1", "document": {"id": 1}}');
INSERT INTO public.trail VALUES ('0001-000001-00000000016249d0-00000001', 'update', '2027-01-04 19:10:21.290275+00', 'direct', 'public.direct', '1162', '{"id": 1}', NULL, '{"v": "changed", "id": 1}');
INSERT INTO public.trail VALUES ('0001-000001-00000000016249d0-00000002', 'insert', '2027-01-04 19:10:21.290275+00', 'orders', 'public.orders', '1162', '{"id": 3}', NULL, '{"v": "Größe\t\"3\"", "id": 3, "email": "5d2dabdcb7a105f667a7fa0472887a5a454d8a501b692995e9af3656a52588b9", "total": 9007199254740993.10}');
INSERT INTO public.trail VALUES ('0001-000001-00000000016249d0-00000003', 'insert', '2027-01-04 19:10:21.290275+00', 'orders', 'public.orders', '1162', '{"id": 4}', NULL, '{"v": null, "id": 4, "email": "5d2dabdcb7a105f667a7fa0472887a5a454d8a501b692995e9af3656a52588b9", "total": 9007199254740993.10}');
INSERT INTO public.trail VALUES ('0001-000001-00000000016249d0-00000004', 'delete', '2027-01-04 19:10:21.290275+00', 'orders', 'public.orders', '1162', '{"id": 4}', '{"id": 4}', NULL);
INSERT INTO public.trail VALUES ('0001-000001-00000000016249d0-00000007', 'insert', '2027-01-04 19:10:21.290275+00', 'spread', 'public.spread', '1162', '{"id": 3}', NULL, '{"v": "three", "id": 3}');
INSERT INTO public.trail VALUES ('0001-000001-00000000016249d0-00000006', 'insert', '2027-01-04 19:10:21.290275+00', 'spread', 'public.spread', '1162', '{"id": 2}', NULL, '{"v": "two", "id": 2}');
INSERT INTO public.trail VALUES ('0001-000001-000000000164b3d8-00000002', 'copy', '2027-01-04 19:10:23.308424+00', 'direct', 'public.direct', '1284', '{"id": 1}', NULL, '{"v": "changed", "id": 1}');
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
