#!lua flags=allow-oom
-- After an attempt at a webhook message: drops it, or keeps it for another at the given time.
local outbox, due = unpack(KEYS)
local id, message, next_ms = unpack(ARGV)
if message == '' then
  redis.call('HDEL', outbox, id)
  redis.call('ZREM', due, id)
elseif redis.call('HEXISTS', outbox, id) == 1 then
  redis.call('HSET', outbox, id, message)
  redis.call('ZADD', due, next_ms, id)
end
return 1
