#!lua
-- One decision's events, atomically, with the name of a new tournament and when a worker is to look.
local chain, notes, due = unpack(KEYS)
local id, prev, seq, hash, signed, events, due_ms, name, told = unpack(ARGV)

local last = redis.call('XREVRANGE', chain, '+', '-', 'COUNT', 1)[1]
if (last and last[2][2] or '') ~= prev then
  -- This very append may have been applied already, and sent again after its reply was lost.
  local same = redis.call('XRANGE', chain, seq .. '-0', seq .. '-0')[1]
  return same and same[2][2] == hash and 1 or 0
end

redis.call('XADD', chain, seq .. '-0', 'hash', hash, 'signed', signed, 'events', events)
if not last then redis.call('HSET', notes, 'name', name, 'told', told) end
if due_ms ~= '' then redis.call('ZADD', due, due_ms, id) end
return 1
