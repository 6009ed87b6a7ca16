<#
.SYNOPSIS
Makes a steady load with a known rate of system calls, for a profile to find.

.DESCRIPTION
Of every 250 ms it spends 50 in the kernel, 125 in user mode and 75 asleep, so that neither its CPU use nor its
privileged share is near 0, 50 or 100%. The phases are long beside the clock tick in which Windows charges CPU time.
It prints its process id once it runs, and ends by itself in case nobody stops it.
#>
param(
    # A file of a few MiB. Reading it from the cache takes much kernel time and few calls.
    [Parameter(Mandatory)] [string] $File,
    # Far more than the reads and hand-offs make. Cheap calls fill the gap.
    [Parameter(Mandatory)] [int] $CallsPerSecond,
    # When to end.
    [int] $Seconds = 400
)

$ErrorActionPreference = 'Stop'
# Windows PowerShell compiles C# 5.
Add-Type -TypeDefinition @'
using System;
using System.IO;
using System.Threading;

public static class SteadyLoad
{
    public static void Run(string path, int callsPerSecond, int seconds, int processId)
    {
        // A wait on PowerShell's own thread also pumps messages, with calls that would not be counted here.
        var thread = new Thread(() => Loop(path, callsPerSecond, seconds));
        thread.Start();
        Console.WriteLine(processId);
        thread.Join();
    }

    private static void Loop(string path, int callsPerSecond, int seconds)
    {
        AutoResetEvent ping = new AutoResetEvent(false), pong = new AutoResetEvent(false), unheard = new AutoResetEvent(false);
        new Thread(() => { while (ping.WaitOne()) { pong.Set(); } }) { IsBackground = true }.Start();
        using (var file = File.OpenRead(path))
        {
            var buffer = new byte[file.Length];
            long calls = 0, handOffs = 0;

            // TickCount never enters the kernel, which Stopwatch does on some virtual machines.
            int start = Environment.TickCount;
            for (long now = 0; now < seconds * 1000L; now = unchecked(Environment.TickCount - start))
            {
                if (now % 250 < 50)
                {
                    file.Position = 0;
                    calls += file.Read(buffer, 0, buffer.Length) > 0 ? 2 : 0;
                }
                else if (now % 250 >= 175)
                {
                    Thread.Sleep(10);
                    calls++;
                }

                // One a millisecond, so that the machine's context switches are not only background noise.
                for (; handOffs < now; handOffs++, calls += 4)
                {
                    ping.Set();
                    pong.WaitOne();
                }

                for (; calls < now * callsPerSecond / 1000; calls++)
                {
                    unheard.Set();
                }
            }
        }
    }
}
'@
[SteadyLoad]::Run($File, $CallsPerSecond, $Seconds, $PID)
