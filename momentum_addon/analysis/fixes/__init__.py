"""Works out changes to a curve that mend what a check found."""
