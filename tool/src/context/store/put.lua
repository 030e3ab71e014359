-- The arguments are the owner's prefix, the lifetime, the share in bytes, the bytes that are
-- needed, and then each entry's key, value and alias.
local prefix, lifetime, share, needed = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
-- The owner's keys by when they expire, and their sizes, with the sum under the empty name.
local ends, sizes = prefix .. "ends", prefix .. "sizes"
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local held = tonumber(redis.call("HGET", sizes, "")) or 0

local function forget(key)
  held = held - (tonumber(redis.call("HGET", sizes, key)) or 0)
end

while true do
  local oldest = redis.call("ZRANGE", ends, 0, 0, "WITHSCORES")
  local key = oldest[1]
  if not key or (tonumber(oldest[2]) > now and held + needed <= share) then
    break
  end
  forget(key)
  redis.call("ZREM", ends, key)
  redis.call("HDEL", sizes, key)
  redis.call("DEL", prefix .. key)
end

local function keep(key, value)
  local size = #key + #value + 160
  redis.call("SET", prefix .. key, value, "PX", lifetime)
  if redis.call("ZADD", ends, now + lifetime, key) == 0 then
    forget(key)
  end
  redis.call("HSET", sizes, key, size)
  held = held + size
end

local keys = {}
for at = 5, #ARGV, 3 do
  local key, alias = ARGV[at], ARGV[at + 2]
  if alias ~= "" then
    key = redis.call("GET", prefix .. alias) or key
    keep(alias, key)
  end
  keep(key, ARGV[at + 1])
  keys[#keys + 1] = key
end

redis.call("HSET", sizes, "", held)
local longest = math.max(lifetime, redis.call("PTTL", ends))
redis.call("PEXPIRE", ends, longest)
redis.call("PEXPIRE", sizes, longest)
return keys
