#!lua flags=allow-oom
-- Marks a new store with its format, and raises the number of partitions, which never falls.
redis.call('HSETNX', KEYS[1], 'format', ARGV[1])
if tonumber(redis.call('HGET', KEYS[1], 'partitions') or 0) < tonumber(ARGV[2]) then
  redis.call('HSET', KEYS[1], 'partitions', ARGV[2])
end
return redis.call('HMGET', KEYS[1], 'format', 'partitions')
