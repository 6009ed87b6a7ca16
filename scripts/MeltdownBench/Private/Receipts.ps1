# What has come back from each server. A receipt is written last, and lets a second call leave that server out.

function Get-ReceiptPath {
    param([hashtable] $Server, [hashtable] $Job)

    $request = New-Object -TypeName System.IO.MemoryStream -ArgumentList (, [System.Text.Encoding]::UTF8.GetBytes($Job.Arguments -join "`n"))
    [System.IO.Path]::Combine($Server.Folder, ".receipt-$((Get-FileHash -InputStream $request).Hash.Substring(0, 16))")
}

function Read-Receipt {
    param([hashtable] $Server, [hashtable] $Job)

    $path = Get-ReceiptPath -Server $Server -Job $Job
    if (-not [System.IO.File]::Exists($path) -or ([datetime]::UtcNow - [System.IO.File]::GetLastWriteTimeUtc($path)).TotalHours -ge $Job.ReceiptHours) { return }

    # An exit code, the names of the files, and the result.
    $exitCode, $names, $output = [System.IO.File]::ReadAllText($path) -split "`n", 3
    if ($output -and -not @($names.Split('/') | Where-Object { -not [System.IO.File]::Exists([System.IO.Path]::Combine($Server.Folder, $_)) })) {
        @{ ExitCode = [int] $exitCode; Output = $output }
    }
}

function Save-Reply {
    param([hashtable] $Server, [hashtable] $Job, [object] $Reply, [switch] $Finished)

    $files = if ($Job.BringsEvidence) { @($Reply.Files) } else { @(@{ Name = $Job.FileName; Bytes = [System.Text.Encoding]::UTF8.GetBytes($Reply.Output) }) }
    [void] [System.IO.Directory]::CreateDirectory($Server.Folder)
    foreach ($file in $files) {
        # The names come from the server.
        if ($file.Name -notmatch '\A\w[\w.-]*\z') { throw "Its evidence folder has a file named '$($file.Name)', which is not ours. Move it away." }
        $path = [System.IO.Path]::Combine($Server.Folder, $file.Name)
        if ($file.Name -match '^(before|after).*\.json$' -and [System.IO.File]::Exists($path) -and
            [Convert]::ToBase64String([System.IO.File]::ReadAllBytes($path)) -cne [Convert]::ToBase64String($file.Bytes)) {
            throw "'$path' is not the run that the server now has, and will not be overwritten. Choose another -Destination."
        }
    }

    foreach ($file in $files) { Write-WholeFile -Path ([System.IO.Path]::Combine($Server.Folder, $file.Name)) -Bytes $file.Bytes }
    if ($Job.BringsEvidence) {
        # Earlier receipts tell of a stage or a verdict that no longer holds.
        foreach ($stale in [System.IO.Directory]::GetFiles($Server.Folder, '.receipt-*')) { [System.IO.File]::Delete($stale) }
    }
    if ($Finished -and $Job.ReceiptHours) {
        $receipt = $Reply.ExitCode, (@($files | ForEach-Object { $_.Name }) -join '/'), $Reply.Output -join "`n"
        Write-WholeFile -Path (Get-ReceiptPath -Server $Server -Job $Job) -Bytes ([System.Text.Encoding]::UTF8.GetBytes($receipt))
    }
}

function Write-WholeFile {
    param([string] $Path, [byte[]] $Bytes)

    $draft = [System.IO.Path]::Combine([System.IO.Path]::GetDirectoryName($Path), ".$([guid]::NewGuid().ToString('N')).tmp")
    try {
        [System.IO.File]::WriteAllBytes($draft, $Bytes)
        if ([System.IO.File]::Exists($Path)) { [System.IO.File]::Replace($draft, $Path, [NullString]::Value) } else { [System.IO.File]::Move($draft, $Path) }
    }
    finally {
        [System.IO.File]::Delete($draft)
    }
}

function New-FileName {
    param([string] $Kind)

    "$Kind-$([datetime]::UtcNow.ToString('yyyyMMdd-HHmmss-fff', [cultureinfo]::InvariantCulture)).json"
}
