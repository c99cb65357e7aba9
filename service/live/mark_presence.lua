#!lua
-- Adds or, with no time, removes one of a player's marks. Their score is when they lapse.
local marks = KEYS[1]
local mark, until_ms, now_ms, kept_ms = unpack(ARGV)
redis.call('ZREMRANGEBYSCORE', marks, '-inf', now_ms)
if until_ms == '' then
  redis.call('ZREM', marks, mark)
else
  redis.call('ZADD', marks, 'GT', until_ms, mark)
  redis.call('PEXPIRE', marks, kept_ms)
end
return 1
