#!lua
-- A web process can reach this server. A long gap since the last beat is an outage.
local beat, outages = unpack(KEYS)
local longest_gap_ms, kept, lead_ms = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local latest_ms = tonumber(ARGV[4])

local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000) + lead_ms
-- The clock may have been set forward, which uses up the lead. The caller is to look before it beats.
if lead_ms > 0 and now_ms > latest_ms then return -1 end
local last_ms = redis.call('SET', beat, string.format('%d', now_ms), 'GET') or '0'
-- The clock has been set back, and the caller is to catch up with this.
if now_ms < tonumber(last_ms) then
  redis.call('SET', beat, last_ms)
  return tonumber(last_ms)
end
if now_ms - tonumber(last_ms) > longest_gap_ms then
  redis.call('ZADD', outages, string.format('%d', now_ms), last_ms)
  redis.call('ZREMRANGEBYRANK', outages, 0, -kept - 1)
end
return 1
