#!lua
-- Sets one field of a hash that has a bound. A field that was deleted lately is not brought back.
local hash, tombstone = unpack(KEYS)
local field, value, most_fields, must_exist = unpack(ARGV)
if must_exist == '1' and redis.call('EXISTS', hash) == 0 then return 'gone' end
if redis.call('EXISTS', tombstone) == 1 then return 'gone' end
if redis.call('HEXISTS', hash, field) == 0 and redis.call('HLEN', hash) >= tonumber(most_fields) then return 'full' end
redis.call('HSET', hash, field, value)
return 'ok'
