-- focus SESSION
on run argv
	set {theWindow, theTab, theSession} to my locate(item 2 of argv, my takeCensus())
	tell application id "com.googlecode.iterm2"
		select theSession
		select theTab
		select theWindow
		activate
	end tell
	return ""
end run
