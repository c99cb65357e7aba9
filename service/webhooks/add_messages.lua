#!lua flags=allow-oom
-- Adds a batch of webhook messages and moves the feed's checkpoint past them, unless someone else has.
local checkpoint, outbox, due = unpack(KEYS)
local from, to = unpack(ARGV, 1, 2)
if (redis.call('GET', checkpoint) or '0-0') ~= from then return 0 end
for i = 3, #ARGV, 3 do
  redis.call('HSET', outbox, ARGV[i], ARGV[i + 1])
  redis.call('ZADD', due, ARGV[i + 2], ARGV[i])
end
redis.call('SET', checkpoint, to)
return 1
