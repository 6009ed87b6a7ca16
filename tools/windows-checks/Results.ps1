# Making, showing and counting results.

function New-Result {
    param([string] $Name, [bool] $Passed, [string] $Detail)

    [pscustomobject] @{ Name = $Name; Outcome = $(if ($Passed) { 'passed' } else { 'failed' }); Detail = $Detail }
}

function New-Skip {
    param([string] $Name, [string] $Remedy)

    [pscustomobject] @{ Name = $Name; Outcome = 'skipped'; Detail = $Remedy }
}

# Shows each result as it comes. An error, stray output or silence is a failure, and the next group still runs.
function Invoke-Group {
    param([string] $Group, [scriptblock] $Body, [switch] $Strict)

    $seen = New-Object -TypeName Collections.ArrayList
    $record = {
        param([object] $Result)

        if ('passed', 'failed', 'skipped' -notcontains $Result.Outcome) { $Result = New-Result 'gives only results' $false "$Result" }
        if ($Strict -and $Result.Outcome -eq 'skipped') { $Result.Outcome = 'failed' }
        $null = $seen.Add($Result)
        Write-Host ('{0,-8}{1}: {2}' -f $Result.Outcome, $Group, $Result.Name)
        if ($Result.Detail) { Write-Host ($Result.Detail.TrimEnd() -replace '(?m)^', '        ') }
    }
    try { & $Body | ForEach-Object { & $record $_ } }
    catch { & $record (New-Result 'runs to its end' $false "$_`n$($_.ScriptStackTrace)") }
    if ($seen.Count -eq 0) { & $record (New-Result 'checks something' $false) }
    $seen
}

function Get-Summary {
    param([object[]] $Results)

    @(foreach ($outcome in 'passed', 'failed', 'skipped') { "$(@($Results | Where-Object { $_.Outcome -eq $outcome }).Count) $outcome" }) -join ', '
}
