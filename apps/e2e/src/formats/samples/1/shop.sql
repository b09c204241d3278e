CREATE TABLE public.direct (
    id integer NOT NULL,
    v text
);
CREATE TABLE public.hooked (
    id integer NOT NULL,
    v text
);
CREATE TABLE public.orders (
    id integer NOT NULL,
    v text,
    email text DEFAULT 'ann@example.com'::text,
    total numeric DEFAULT 9007199254740993.10
);
CREATE TABLE public.polled (
    id integer NOT NULL,
    v text
);
CREATE TABLE public.spread (
    id integer NOT NULL,
    v text
);
CREATE TABLE public.tailed (
    id integer NOT NULL,
    v text
);
INSERT INTO public.direct VALUES (1, 'changed');
INSERT INTO public.hooked VALUES (1, 'changed');
INSERT INTO public.orders VALUES (1, 'one', 'ann@example.com', 9007199254740993.10);
INSERT INTO public.orders VALUES (2, 'refused', 'ann@example.com', 9007199254740993.10);
INSERT INTO public.orders VALUES (3, 'Größe	"3"', 'ann@example.com', 9007199254740993.10);
INSERT INTO public.polled VALUES (1, 'one');
INSERT INTO public.spread VALUES (3, 'three');
INSERT INTO public.spread VALUES (1, 'waited');
INSERT INTO public.tailed VALUES (1, 'changed');
ALTER TABLE ONLY public.direct
    ADD CONSTRAINT direct_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.hooked
    ADD CONSTRAINT hooked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.polled
    ADD CONSTRAINT polled_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.spread
    ADD CONSTRAINT spread_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tailed
    ADD CONSTRAINT tailed_pkey PRIMARY KEY (id);
CREATE PUBLICATION millrace_runner_3969ab3f_79365ff9ff93_1 WITH (publish = 'insert, update, delete, truncate', publish_via_partition_root = true);
COMMENT ON PUBLICATION millrace_runner_3969ab3f_79365ff9ff93_1 IS 'Made by Millrace for millrace_runner_3969ab3f_79365ff9ff93_1';
CREATE PUBLICATION millrace_runner_3969ab3f_79365ff9ff93_1_ins WITH (publish = 'insert', publish_via_partition_root = true);
COMMENT ON PUBLICATION millrace_runner_3969ab3f_79365ff9ff93_1_ins IS 'Made by Millrace for millrace_runner_3969ab3f_79365ff9ff93_1';
CREATE PUBLICATION sample1_301242a3_83f2ef970b5f_1 WITH (publish = 'insert, update, delete, truncate', publish_via_partition_root = true);
COMMENT ON PUBLICATION sample1_301242a3_83f2ef970b5f_1 IS 'Made by Millrace for sample1_301242a3_83f2ef970b5f_1';
CREATE PUBLICATION sample1_301242a3_83f2ef970b5f_1_ins WITH (publish = 'insert', publish_via_partition_root = true);
COMMENT ON PUBLICATION sample1_301242a3_83f2ef970b5f_1_ins IS 'Made by Millrace for sample1_301242a3_83f2ef970b5f_1';
CREATE PUBLICATION sample1_301242a3_dff9ea5accc7 WITH (publish = 'insert, update, delete, truncate', publish_via_partition_root = true);
COMMENT ON PUBLICATION sample1_301242a3_dff9ea5accc7 IS 'Made by Millrace for sample1_301242a3_dff9ea5accc7';
CREATE PUBLICATION sample1_301242a3_dff9ea5accc7_ins WITH (publish = 'insert', publish_via_partition_root = true);
COMMENT ON PUBLICATION sample1_301242a3_dff9ea5accc7_ins IS 'Made by Millrace for sample1_301242a3_dff9ea5accc7';
ALTER PUBLICATION sample1_301242a3_83f2ef970b5f_1 ADD TABLE ONLY public.direct;
ALTER PUBLICATION sample1_301242a3_dff9ea5accc7 ADD TABLE ONLY public.hooked;
ALTER PUBLICATION sample1_301242a3_dff9ea5accc7 ADD TABLE ONLY public.orders;
ALTER PUBLICATION sample1_301242a3_dff9ea5accc7 ADD TABLE ONLY public.spread;
ALTER PUBLICATION millrace_runner_3969ab3f_79365ff9ff93_1 ADD TABLE ONLY public.tailed;
