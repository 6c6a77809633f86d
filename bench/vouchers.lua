-- The usual flash sale, in one round trip: the token, the window, the limit for one person, the stock and the balance.
-- KEYS: the session, the voucher, its buyers, the balances, the stream. ARGV: the voucher's id, the time.
local user = redis.call('GET', KEYS[1])
if not user then return redis.error_reply('unauthenticated') end
local v = redis.call('HMGET', KEYS[2], 'stock', 'price', 'limit', 'starts', 'ends')
local price, now = tonumber(v[2]), tonumber(ARGV[2])
if now < tonumber(v[4]) or now >= tonumber(v[5]) then return redis.error_reply('sale_ended') end
if tonumber(redis.call('HGET', KEYS[3], user) or 0) >= tonumber(v[3]) then return redis.error_reply('limit_reached') end
if tonumber(v[1]) <= 0 then return redis.error_reply('sold_out') end
if tonumber(redis.call('HGET', KEYS[4], user)) < price then return redis.error_reply('insufficient_funds') end
redis.call('HINCRBY', KEYS[2], 'stock', -1)
redis.call('HINCRBY', KEYS[3], user, 1)
redis.call('HINCRBY', KEYS[4], user, -price)
return redis.call('XADD', KEYS[5], '*', 'user', user, 'voucher', ARGV[1], 'total', v[2])
