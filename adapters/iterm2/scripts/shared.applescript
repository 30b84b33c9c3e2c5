-- Put before each of the other scripts. Data reaches a script only through argv, whose first item is its name.
-- Our own error numbers: 9001 no such session, 9002 tmux owns it, 9003 no room, 9004 locked, 9005 sessions changed.

-- A `tell` would launch iTerm2.
on requireRunning()
	if application id "com.googlecode.iterm2" is not running then error "iTerm2 is not running" number -600
end requireRunning

-- Window ids, and session ids by window and tab: two Apple events however many sessions there are.
on takeCensus()
	my requireRunning()
	tell application id "com.googlecode.iterm2"
		return {id of windows, unique ID of sessions of tabs of windows}
	end tell
end takeCensus

-- The window, tab and session with this id. A tab is known only by its position, so the result is checked.
on locate(wanted, census)
	set {windowIds, sessionIds} to census
	repeat with w from 1 to count of sessionIds
		repeat with t from 1 to count of item w of sessionIds
			set idsInTab to item t of item w of sessionIds
			repeat with s from 1 to count of idsInTab
				if (item s of idsInTab) is wanted then
					tell application id "com.googlecode.iterm2"
						set theWindow to window id (item w of windowIds)
						set theTab to tab t of theWindow
						set theSession to session s of theTab
						if (unique ID of theSession) is not wanted then error "sessions changed" number 9005
					end tell
					return {theWindow, theTab, theSession}
				end if
			end repeat
		end repeat
	end repeat
	error "no such session" number 9001
end locate

on joined(parts, separatorCode)
	set AppleScript's text item delimiters to character id separatorCode
	return parts as text
end joined

-- Somebody's text, with spaces for the characters that part our fields (31) and records (30).
on asField(someText)
	if someText is missing value then return ""
	set AppleScript's text item delimiters to {character id 30, character id 31}
	return my joined(text items of someText, 32)
end asField
