#!lua flags=allow-oom
-- Leases what is due by moving it later, so that work which is lost comes due again.
local due_by_ms, lease_until_ms, most = unpack(ARGV)
local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', due_by_ms, 'LIMIT', 0, most)
for _, member in ipairs(due) do
  redis.call('ZADD', KEYS[1], lease_until_ms, member)
end
return due
