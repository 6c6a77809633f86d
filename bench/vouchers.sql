-- Orders and their ledger lines, as in checkout.sql, for both baselines of a flash sale.
create table orders (id text primary key, buyer bigint not null, voucher bigint not null, total bigint not null,
                     share_percent int not null, status text not null, placed_at timestamptz not null);
create index on orders (buyer, id);
create index on orders (voucher, id);
create table ledger (order_id text not null, account text not null, amount bigint not null, at timestamptz not null);
create index on ledger (account, order_id);

create function store(ids text[], buyers bigint[], vouchers bigint[], totals bigint[]) returns void language plpgsql as $$
begin
    with stored as (
        insert into orders select *, 70, 'completed', now() from unnest(ids, buyers, vouchers, totals)
        on conflict do nothing returning id, buyer, total, (total * 70 + 50) / 100 as share)
    insert into ledger select id, account, amount, now() from stored,
        lateral (values ('wallet:' || buyer, -total), ('earnings:0', share), ('site:sales', total - share)) legs (account, amount);
end $$;

-- The rest is for the baseline without Redis.
create table sessions (token_hash bytea primary key, user_id bigint not null, expires timestamptz not null);
create table wallets (user_id bigint primary key, balance bigint not null check (balance >= 0)) with (fillfactor = 50);
create table vouchers (id bigint primary key, price bigint not null, limit_per_user int not null, sale tstzrange not null);
create table stocks (voucher bigint primary key, remaining bigint not null check (remaining >= 0)) with (fillfactor = 10);
create table claims (voucher bigint, user_id bigint, count int not null, primary key (voucher, user_id)) with (fillfactor = 50);
create sequence order_ids cache 100;

-- The hot row comes last, so that its lock is held for the commit alone.
create function claim(token bytea, wanted bigint) returns text language plpgsql as $$
declare
    buyer bigint;
    offer vouchers;
    claimed int;
    order_id text := lpad(nextval('order_ids')::text, 12, '0');
begin
    select user_id into strict buyer from sessions where token_hash = token and expires > now();
    select * into strict offer from vouchers where id = wanted and sale @> now();
    insert into claims values (wanted, buyer, 1) on conflict (voucher, user_id)
        do update set count = claims.count + 1 where claims.count < offer.limit_per_user returning count into strict claimed;
    update wallets set balance = balance - offer.price where user_id = buyer;
    perform store(array[order_id], array[buyer], array[wanted], array[offer.price]);
    update stocks set remaining = remaining - 1 where voucher = wanted;
    return order_id;
end $$;

insert into sessions select sha256(('token' || n)::bytea), n, now() + '7 days' from generate_series(0, 29999) n;
insert into wallets select n, 1e12 from generate_series(0, 29999) n;
insert into vouchers select n, 4750, 1, tstzrange(now(), now() + '1 day') from generate_series(0, 999) n;
insert into stocks select n, 1e8 from generate_series(0, 999) n;
analyze sessions, wallets, vouchers, stocks;
