-- Applies changes to a space if it is at the expected checkpoint, and answers whether it was.
local docs, sets, journal = KEYS[1], KEYS[2], KEYS[3]
local expected, from, checkpoint, to, prints = unpack(ARGV, 1, 5)

local held = redis.call('HGET', docs, '\0checkpoint')
if held ~= expected and (held or from ~= '0') then
  return 0
end

-- Then come four lists, each after its length. Lua's stack takes only so many arguments at once.
local at = 6
for _, step in ipairs({{'HSET', docs}, {'HDEL', docs}, {'ZADD', sets}, {'ZREM', sets}}) do
  local last = at + ARGV[at]
  for first = at + 1, last, 2000 do
    redis.call(step[1], step[2], unpack(ARGV, first, math.min(first + 1999, last)))
  end
  at = last + 1
end

if to ~= from then
  redis.call('XADD', journal, 'MAXLEN', '~', 1000, to .. '-0', 'from', from, 'to', checkpoint, 'prints', prints)
end
return 1
