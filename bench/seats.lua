-- Checks a buyer, picks the best adjacent seats, locks them, takes the money and queues the order, in constant time.
-- A show's free stretches are in a hash, and those with room for n seats are in the sorted set room:n, nearest first.
-- It does less than the product: it does not avoid single gaps, and knows no tiers, coupons or times of sale.
local show, token, party = KEYS[1], ARGV[1], tonumber(ARGV[2])
local buyer = redis.call('GET', 'session:' .. token)
if not buyer then return redis.error_reply('unauthenticated') end
local terms = redis.call('HMGET', show, 'price', 'limit', 'left', 'bought:' .. buyer)
local total = party * terms[1]
if tonumber(terms[3]) < party then return redis.error_reply('sold_out') end
if (terms[4] or 0) + party > tonumber(terms[2]) then return redis.error_reply('limit_reached') end
if redis.call('DECRBY', 'wallet:' .. buyer, total) < 0 then
  redis.call('INCRBY', 'wallet:' .. buyer, total)
  return redis.error_reply('insufficient_funds')
end

local seats, group = {}, party
while #seats < party do
  local stretch = redis.call('ZRANGE', show .. ':room:' .. group, 0, 0)[1]
  if stretch then
    local free = redis.call('HINCRBY', show .. ':free', stretch, -group)
    for n = free + 1, math.min(free + group, 6) do redis.call('ZREM', show .. ':room:' .. n, stretch) end
    local first = stretch + free
    redis.call('BITFIELD', show .. ':taken', 'SET', 'u' .. group, first, 2 ^ group - 1)
    for seat = first, first + group - 1 do seats[#seats + 1] = seat end
    group = math.min(group, party - #seats)
  else
    group = group - 1
  end
end
redis.call('HSET', show, 'left', terms[3] - party, 'bought:' .. buyer, (terms[4] or 0) + party)
local list = table.concat(seats, ',')
return {redis.call('XADD', KEYS[2], '*', 'show', show, 'buyer', buyer, 'total', total, 'seats', list), total, list}
