-- What the scripts that touch a chain share. A chain is a stream with an entry for each append, at its last seq.

-- The hash of the chain's last event, or '' if it has none.
local function head_of(chain)
  local last = redis.call('XREVRANGE', chain, '+', '-', 'COUNT', 1)[1]
  return last and last[2][2] or ''
end

-- Gives nil if the chain ends at `prev`, and otherwise the reply to an append that expected it to.
-- It compares the hash and not the number: after a failover, the same number can be another event.
local function check_head(chain, prev, seq, hash)
  if head_of(chain) == prev then return nil end
  -- This very append may have been applied already, and sent again after its reply was lost.
  local same = redis.call('XRANGE', chain, seq .. '-0', seq .. '-0')[1]
  return same and same[2][2] == hash and 'ok' or 'conflict'
end

local function add_to(chain, seq, hash, signed, events)
  redis.call('XADD', chain, seq .. '-0', 'hash', hash, 'signed', signed, 'events', events)
end
