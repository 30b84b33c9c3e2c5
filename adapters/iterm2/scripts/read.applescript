-- read SESSION...
-- One record for each: "+" and its history and screen, or "-" if it has gone.
on run argv
	set census to my takeCensus()
	set found to {}
	repeat with n from 2 to count of argv
		try
			set {theWindow, theTab, theSession} to my locate(item n of argv, census)
			tell application id "com.googlecode.iterm2" to set shown to text of theSession
			set end of found to "+" & my asField(shown)
		on error number 9001
			set end of found to "-"
		end try
	end repeat
	return my joined(found, 30)
end run
