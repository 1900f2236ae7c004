# Model-written sentences, about no real product, that teach the shipped feedback model.
request: |
  It would be nice to have a dark theme.
  Would be great if the export included the comments too
  it'd be really handy if the CLI printed the path of the config it loaded
  It would be helpful if the error message said which line was wrong.
  would be cool to have syntax highlighting in the preview
  It would be so much better with a bigger font.
  A bulk delete button would be awesome
  Keyboard shortcuts for this would save me a lot of time.
  Having a dry-run flag would be very useful
  An offline mode would make it perfect.
  It might be good to mention this in the documentation
  That would be a great addition to the standard library.
  Support for Postgres would be much appreciated
  I wish there was a way to mute a single thread.
  I wish the search understood dates
  wish it had a calendar view
  I really wish the compiler would warn about unused imports.
  Just wish I could change the colours.
  I wish they would bring back the old layout
  I hope you add two-factor login soon.
  Hoping for a tablet version in the future
  Hope the next release lets us rename projects.
  I would love to see a Linux client.
  I'd love an option to hide completed tasks
  We'd like to be able to filter the dashboard by team.
  I would like the app to remember my last position.
  I'd really appreciate a way to export everything as CSV
  Would love more templates
  I would prefer it if the sidebar stayed open.
  I'd like to see better support for tables.
  Please add a search box to the settings page.
  please bring back the compact view
  Pls add support for Spanish
  Please allow us to upload more than one file at a time.
  Please make the timeout configurable.
  Kindly provide an undo button
  Please consider adding webhooks.
  Please give us a way to turn off the animations.
  Please improve the editor.
  Please remove the limit on the number of folders
  Can you add a retry option to the upload command?
  Could you guys add a widget for the home screen?
  Can we get an alert when the quota is nearly used?
  could we have a flag to skip the confirmation prompt
  Could the bot also post the link to the build?
  Can you make the columns sortable?
  Would it be possible to add pagination to this endpoint?
  Would you consider supporting YAML as well as JSON?
  Any plans to support ARM builds?
  Are there plans for a mobile app?
  any chance of getting single sign-on on the free plan?
  Is support for custom domains on the roadmap?
  When will you add recurring payments?
  Feature request: let me pin messages to the top.
  Small feature request, show the time zone next to each date
  Suggestion: group the notifications by project.
  My only suggestion is to add more fonts.
  One idea: the installer could check the disk space first
  Here is one for the wishlist: drag and drop between boards.
  I suggest adding a progress bar for long imports.
  I propose that we add a strict mode to the parser
  +1 for adding a JSON output format
  There should be a way to restore deleted items.
  There needs to be an easier way to switch accounts
  You should add a confirmation before it wipes the form.
  They should make the buttons larger.
  The API should let you fetch several records at once.
  It should be possible to schedule a report for later
  The docs should have an example of this.
  I think the library should provide a helper for that
  Users should be able to choose their own start page.
  We really need a way to share a folder with guests.
  We need an audit log in the admin console
  It needs a spell checker.
  Needs more customisation options
  The interface could use some work.
  The navigation could be more intuitive.
  It could do with a tutorial for beginners
  Still needs some improvements to the layout.
  The only thing missing is a print button.
  What I miss is a way to sort by date
  It lacks basic formatting tools.
  Still no option to change the language
  There is no way to lock it with a password, which is a shame.
  Too bad it doesn't support landscape mode.
  Sadly you cannot resize the pictures, that feature is badly needed.
  If only it could sync with my calendar.
  I'd give five stars if it had a night mode.
  Will give 5 stars when you add folders
  Four stars because it has no handwriting support.
  Add a sleep timer and it will be perfect.
  Add an option to save to the SD card.
  Bring back the old icons!
  Let us choose the notification sound.
  Give me a setting to disable autoplay.
  Make the free plan less restrictive.
  Stop nagging me to upgrade every time I open it.
  Get rid of the pop-up ads please
  Why not add a shortcut for this?
  Why is there no way to edit a message after sending?
  How about adding a preview before publishing?
  What about an option to cache the results?
  Maybe the tool could show a diff before applying changes.
  The ability to merge two tickets would help a lot.
  Great tool, but I want more control over the margins.
  Love it, but it would be even better with voice input.
  Good overall although the subscription could be cheaper.
  Waiting for the day it supports multiple windows.
defect: |
  The app crashes every time I open a photo.
  It freezes on the loading screen
  Since the last update nothing syncs.
  I can't log in any more.
  Keeps logging me out
  The save button does nothing.
  All my data disappeared overnight.
  I lost two hours of work because it did not save.
  Getting a 500 error when I upload a file
  The build fails with a null pointer exception after upgrading.
  It used to work fine but now it won't even start.
  Notifications stopped working on my phone.
  The text is cut off on small screens.
  Search returns nothing even for exact titles.
  Very slow and laggy when typing.
  It drains my battery in the background
  The cursor jumps around while I edit.
  Please fix this bug.
  Fix it and I will change my rating.
  Unable to install, error code 505.
  It creates duplicates of everything.
  The camera shows a black screen.
  Reminders never go off at the right time.
  The widget is blank after a restart.
  My changes are not showing up on my other devices.
  The latest version broke the layout.
  Too many bugs and glitches lately.
  Attachments won't open.
  It takes forever to load.
  Great app but it sometimes closes by itself.
  I like it, however the formatting gets messed up when I paste.
  Having trouble with the sync lately
  Audio cuts out after a few seconds.
  It says I am offline when I am not.
  I was charged twice and still have no premium features.
  The link in the email leads to a 404 page.
  The container exits immediately with a segfault.
  Looks like a regression, the same code passed on 2.3
  The dates are shown in the wrong order.
  Why does it keep deleting my entries?
  Terrible, completely unusable now.
  The update ruined it.
  It should show the total but it shows zero.
  It should have saved my draft and it didn't.
  The page is missing its header after the deploy
  It won't let me type anything.
  Scrolling is jerky and the screen flickers.
  Cannot uninstall it and it eats my storage.
  Same problem here, it hangs at 99%.
  The only issue is that it occasionally fails to refresh.
other: |
  Great app, I use it every day.
  I love it!
  Can't live without it.
  I can't imagine working without this tool.
  I don't know what I would do without it.
  I would be lost without it.
  I wish I had found this sooner.
  Wish I had known about that flag years ago
  I wish you all a good weekend
  I would recommend it to anyone.
  I would give it six stars if I could.
  Five stars, it does everything I need.
  Never had any problems with it.
  No crashes, no bugs, it just works.
  I never lose a thing any more.
  Syncs perfectly across all my devices.
  I love the ability to share lists with my family.
  The option to work offline is wonderful.
  It has all the features you could want.
  Everyone should have this.
  You should try it.
  Couldn't ask for more.
  Please keep up the good work.
  Please don't change anything.
  Thanks for adding the dark theme!
  Thanks for fixing it so quickly.
  Easy to use and keeps me organised.
  Still learning how to use it but so far so good.
  Simple but powerful.
  It helps me remember things I would otherwise forget.
  My phone broke and everything was still there.
  That would be great, thanks!
  That'd be awesome, thank you
  Yes, that would be helpful.
  Any help would be appreciated.
  Any pointers would be great
  It would be great if someone could help me with this.
  It would be helpful if you could paste the full stack trace.
  It would be nice to meet you all at the conference.
  I think it would be better to use a hash table here.
  It might be better to ask on the mailing list.
  It would be good to know what version you are running
  What would be a good way to structure this?
  Would it be better to split this into two functions?
  A macro would be useful in your case.
  I'd like to know how this works.
  I would like to parse a file line by line.
  I'd love to hear your thoughts.
  I would like some advice on my code
  I'd like to have a function that returns both values in my program.
  I would appreciate a review of my pull request.
  I hope that helps.
  I hope this is the right channel.
  I was hoping there was a simpler explanation
  I wish I understood monads.
  I wish I had more time to work on it.
  Can you add me to the channel?
  Can you add a print statement and run it again?
  Could you provide a minimal example?
  Can you please share your config?
  Please include the output of the command.
  Please let me know if that works.
  Please add your name to the sign-up sheet.
  Please bring your laptop tomorrow.
  Can we have a call at three?
  Could someone explain this error?
  How do I add a column to a table?
  How can I enable dark mode?
  Is there a way to list all installed packages?
  Is it possible to run two versions side by side?
  Does it support Windows?
  Where is the option to change my password?
  I need a way to read a file in my script.
  I need help with my account.
  You should add the directory to your path.
  You need to add a semicolon there.
  You should be able to install it with the package manager.
  It should be possible with a regular expression.
  That should work now.
  There should be a log file in your home folder.
  You could use a dictionary for that.
  Add the flag to your command and try again.
  There is an option to turn that off in the preferences.
  The function needs a second argument.
  You are missing a closing bracket.
  Am I missing something?
  The only thing I changed was the port.
  Why not use a loop?
  How about using a set instead?
  My suggestion is to read the guide first.
  Thanks for the suggestion!
  You could open a feature request for that.
  Any plans for the weekend?
  Any chance you could look at my question?
  I added support for that last week.
  I will add an option for it tomorrow.
  We just released version 2 with support for plugins.
