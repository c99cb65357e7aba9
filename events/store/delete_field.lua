#!lua
-- Deletes one field of a hash, and remembers it for as long as the request that set it can be replayed.
if redis.call('HDEL', KEYS[1], ARGV[1]) == 1 then redis.call('SET', KEYS[2], '', 'PX', ARGV[2]) end
return 1
