-- list
-- One record for each session: id, tab, tty, columns, rows, whether it has the keyboard, name.
on run argv
	set {windowIds, sessionIds} to my takeCensus()
	set focusedId to ""
	tell application id "com.googlecode.iterm2"
		set ttyNames to tty of sessions of tabs of windows
		set widths to columns of sessions of tabs of windows
		set heights to rows of sessions of tabs of windows
		set titles to name of sessions of tabs of windows
		if frontmost and current window is not missing value then
			set focusedId to unique ID of current session of current window
		end if
	end tell
	if my takeCensus() is not {windowIds, sessionIds} then error "sessions changed" number 9005

	set found to {}
	repeat with w from 1 to count of sessionIds
		repeat with t from 1 to count of item w of sessionIds
			repeat with s from 1 to count of item t of item w of sessionIds
				set sessionId to item s of item t of item w of sessionIds
				set parts to {sessionId, ((item w of windowIds) as text) & "." & t}
				set end of parts to my asField(item s of item t of item w of ttyNames)
				set end of parts to item s of item t of item w of widths
				set end of parts to item s of item t of item w of heights
				set end of parts to (sessionId is focusedId) as text
				set end of parts to my asField(item s of item t of item w of titles)
				set end of found to my joined(parts, 31)
			end repeat
		end repeat
	end repeat
	return my joined(found, 30)
end run
