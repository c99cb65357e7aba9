#!lua flags=allow-oom
-- Adds a batch of webhook messages and moves the feed's checkpoint past them, unless someone else has.
local checkpoint, outbox, due = unpack(KEYS)
local from, to, now_ms = unpack(ARGV, 1, 3)
if (redis.call('GET', checkpoint) or '0-0') ~= from then return 0 end
for i = 4, #ARGV, 2 do
  redis.call('HSET', outbox, ARGV[i], ARGV[i + 1])
  redis.call('ZADD', due, now_ms, ARGV[i])
end
redis.call('SET', checkpoint, to)
return 1
