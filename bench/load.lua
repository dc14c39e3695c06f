-- wrk's script. Arguments: a file with one request body a line; how many seconds to send random
-- ones for, where 0 sends each once; a seed; the number of connections; whether to inspect
-- each reply; and the name of a pin, or nothing.
-- Requests in flight at the end are waited for, since dropping them would count
-- against a slow server and spill into the next run.
local ffi = require("ffi")
ffi.cdef [[
  typedef struct { long seconds, nanoseconds; } timespec;
  int clock_gettime(int clock, timespec *time);
  int getpid(void);
  int kill(int pid, int signal);
]]
local CLOCK_MONOTONIC, SIGINT = 1, 2

local time = ffi.new("timespec")
local function now()
  ffi.C.clock_gettime(CLOCK_MONOTONIC, time)
  return tonumber(time.seconds) + tonumber(time.nanoseconds) / 1e9
end

local requests, seconds, began = {}, nil, nil
local sent, busy, probed = 0, nil, false
-- Globals, so that done can read them from the thread.
failed, first_failure, elapsed = 0, "", 0

function init(args)
  local headers = { ["Content-Type"] = "application/json", ["X-UDL-Pin"] = args[6] ~= "" and args[6] or nil }
  for body in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, headers, body)
  end
  seconds = tonumber(args[2])
  math.randomseed(tonumber(args[3]))
  busy = tonumber(args[4])
  if args[5] ~= "true" then response = nil end
end

local function exhausted()
  if seconds == 0 then return sent == #requests end
  return now() - began >= seconds
end

-- A connection asks for its next request once it has its reply, and never again after an empty one.
local function retire()
  busy = busy - 1
  if busy == 0 then
    elapsed = now() - began
    wrk.thread:stop()
    ffi.C.kill(ffi.C.getpid(), SIGINT)
  end
  return ""
end

function request()
  -- wrk calls this once to check the script, and does not send the result.
  if not probed then
    probed = true
    return requests[1]
  end
  began = began or now()
  if exhausted() then return retire() end
  sent = sent + 1
  return requests[seconds == 0 and sent or math.random(#requests)]
end

-- Errors come before the data or after it, so the two ends tell without a scan of the body.
local function succeeded(status, body)
  return status == 200 and body:sub(1, 9) == '{"data":{' and body:sub(-2) == "}}" and body:sub(-6) ~= "null}}"
end

function response(status, _, body)
  if not succeeded(status, body) then
    failed = failed + 1
    if failed == 1 then first_failure = status .. " " .. body:sub(1, 300) end
  end
end

local thread
function setup(only) thread = only end

function done(summary, latency)
  local errors = summary.errors
  local lost = errors.connect + errors.read + errors.write + errors.timeout
  io.write(string.format("result %d %d %d %f %d %d\n%s\n", summary.requests, summary.bytes,
    math.max(thread:get("failed"), errors.status) + lost, thread:get("elapsed"), latency:percentile(50), latency:percentile(99), thread:get("first_failure")))
end
