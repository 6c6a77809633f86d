-- What the consumer stores, with no foreign keys: each order with its seats, by buyer and by show, and its money.
-- As in the product, a ticket is a part of its order and has no row of its own.
create table orders (id text primary key, buyer bigint not null, show text not null, seats int[] not null, total bigint not null,
                     share_percent int not null default 70, status text not null default 'completed', placed_at timestamptz not null default now());
create index on orders (buyer, id);
create index on orders (show, id);
create table ledger (order_id text not null, account text not null, amount bigint not null, at timestamptz not null default now(), held_for text);
create index on ledger (account, order_id);
