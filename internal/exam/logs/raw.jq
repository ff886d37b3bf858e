# This follows a user's adapter, as the function events, and gives each event its record where the adapter does not.
# The records are the items of the list without which the adapter emits nothing; with no such list, the document is one.
def lists: if type == "array" then [] else path(objects | .[] | (., (objects | .[])) | arrays) end;
def keeping($record): events | if type == "object" and has("raw") == false then .raw = $record else . end;

. as $document
| if isempty(events | objects | select(has("raw") | not)) then events
  else (first(lists as $path | select(getpath($path) != [] and all(getpath($path)[]; type == "object")
      and try (setpath($path; []) | isempty(events)) catch false) | $path) // null) as $path
    | if $path == null then keeping($document)
      else getpath($path)[] as $record | setpath($path; [$record]) | keeping($record) end
  end
