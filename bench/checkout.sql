-- The usual design at its best: one round trip, one transaction, no foreign keys, and no hot row for the site's or a seller's
-- balance. It keeps what the product keeps: the split, when the seller's share is payable, a wallet's statement, and
-- orders by buyer (which are also the receipts) and by album (for a takedown's refunds).
create table sessions (token_hash bytea primary key, user_id bigint not null, expires timestamptz not null);
create table wallets (user_id bigint primary key, balance bigint not null check (balance >= 0)) with (fillfactor = 50);
create table albums (id bigint primary key, title text not null, seller bigint not null, price bigint not null,
                     published boolean not null, purchases bigint not null default 0) with (fillfactor = 50);
create table orders (id bigserial primary key, buyer bigint not null, album bigint not null, title text not null,
                     total bigint not null, share_percent int not null, refund_by date not null, status text not null, placed_at timestamptz not null);
create index on orders (buyer, id);
create index on orders (album, id);
create table ledger (order_id bigint not null, account text not null, amount bigint not null, at timestamptz not null, held_until date);
create index on ledger (account, order_id);
create table entitlements (user_id bigint, album bigint, order_id bigint not null, primary key (user_id, album));

create function checkout(token bytea, wanted bigint, out order_id bigint, out total bigint) language plpgsql as $$
declare
    buyer bigint;
    album albums;
    share bigint;
begin
    select user_id into strict buyer from sessions where token_hash = token and expires > now();
    update albums set purchases = purchases + 1 where id = wanted and published returning * into strict album;
    total := album.price;
    share := (total * 70 + 50) / 100;
    update wallets set balance = balance - total where user_id = buyer;
    insert into orders (buyer, album, title, total, share_percent, refund_by, status, placed_at)
        values (buyer, wanted, album.title, total, 70, current_date + 7, 'completed', now()) returning id into order_id;
    insert into entitlements values (buyer, wanted, order_id);
    insert into ledger values (order_id, 'wallet:' || buyer, -total, now(), null),
        (order_id, 'earnings:' || album.seller, share, now(), current_date + 7), (order_id, 'site:sales', total - share, now(), null);
end $$;

insert into sessions select sha256(('token' || n)::bytea), n, now() + '7 days' from generate_series(0, 999) n;
insert into wallets select n, 1e12 from generate_series(0, 999) n;
insert into albums select n, '三国演义 第' || n || '部', 0, 1890, true from generate_series(0, 9999) n;
analyze sessions, wallets, albums;
