-- open SESSION right|below|tab|window CELLS_NEEDED COMMAND
-- The id of the new session.
on run argv
	set {theWindow, theTab, theSession} to my locate(item 2 of argv, my takeCensus())
	set placement to item 3 of argv
	set needed to (item 4 of argv) as integer
	set launcher to item 5 of argv
	tell application id "com.googlecode.iterm2"
		-- Under tmux -CC the new pane would be tmux's, and the command would be dropped.
		tell theSession to set tmuxRole to (variable named "tmuxRole")
		if tmuxRole is not missing value and tmuxRole is not "" then error "tmux owns it" number 9002

		-- With no room for a split, iTerm2 beeps and never answers.
		if placement is "right" then
			if (columns of theSession) < needed then error "no room" number 9003
			tell theSession to set newSession to (split vertically with default profile command launcher)
		else if placement is "below" then
			if (rows of theSession) < needed then error "no room" number 9003
			tell theSession to set newSession to (split horizontally with default profile command launcher)
		else if placement is "tab" then
			tell theWindow to set newTab to (create tab with default profile command launcher)
			set newSession to current session of newTab
		else
			set newWindow to (create window with default profile command launcher)
			set newSession to current session of newWindow
		end if

		-- A locked layout gives neither a session nor an error.
		try
			return unique ID of newSession
		on error
			error "locked" number 9004
		end try
	end tell
end run
