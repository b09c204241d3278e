-- The sample shop. `call open_shop()` makes its tables and first rows, and each `call trade()` changes some.

create or replace function pick(variadic words text[]) returns text language sql as $$
  select words[1 + floor(random() * cardinality(words))::int]
$$;

create or replace procedure add_customers(amount int) language plpgsql as $$
begin
  insert into customers (name, city)
  select pick('Ada', 'Bruno', 'Chidi', 'Dana', 'Emil', 'Farah') || ' ' || pick('Okafor', 'Lund', 'Sato', 'Reyes'),
         pick('Lagos', 'Oslo', 'Osaka', 'Lima', 'Leeds')
  from generate_series(1, amount);
end $$;

create or replace procedure add_orders(amount int) language plpgsql as $$
begin
  -- Each subquery mentions n, so that it is drawn again for each order.
  insert into orders (customer_id, product_id, quantity)
  select (select id from customers order by random() + n limit 1),
         (select id from products order by random() + n limit 1), 1 + floor(random() * 5)
  from generate_series(1, amount) as n;
end $$;

create or replace procedure advance_orders(was text, becomes text) language plpgsql as $$
begin
  update orders set status = becomes where id in (select id from orders where status = was order by id limit 4);
end $$;

create or replace procedure open_shop() language plpgsql as $$
begin
  create table customers (id int generated always as identity primary key, name text not null, city text);
  create table products (id int generated always as identity primary key, name text not null,
                         price numeric(10,2) not null, details jsonb);
  create table orders (id bigint generated always as identity primary key,
                       customer_id int not null references customers on delete cascade,
                       product_id int not null references products on delete cascade,
                       quantity int not null, status text not null default 'new',
                       placed_at timestamptz not null default now());
  call add_customers(200);
  insert into products (name, price, details)
  select grain || ' flour, ' || kg || ' kg', kg * (1.5 + random()), jsonb_build_object('grain', grain, 'kg', kg)
  from unnest(array['Wheat', 'Rye', 'Spelt', 'Barley', 'Oat']) as grain, unnest(array[1, 2, 5, 25]) as kg;
  call add_orders(1000);
end $$;

-- Inserts, updates and deletes, in a shop that stops growing however long it trades.
create or replace procedure trade() language plpgsql as $$
begin
  if (select count(*) from customers) < 2000 then
    call add_customers(1);
  end if;
  update products set price = price + 0.01 where id = (select id from products order by random() limit 1);
  call add_orders(5);
  call advance_orders('paid', 'shipped');
  call advance_orders('new', 'paid');
  delete from orders where id = (select min(id) from orders) or id < (select max(id) - 10000 from orders);
end $$;
