-- close SESSION
on run argv
	set {theWindow, theTab, theSession} to my locate(item 2 of argv, my takeCensus())
	tell application id "com.googlecode.iterm2" to close theSession
	return ""
end run
