# This follows a user's adapter, as the function events, and gives each event its record where the adapter does not.
def lists: if type == "array" then [] else objects | keys[] as $key | [$key] + (.[$key] | lists) end;
def gist: first(events | objects | [.timestamp, .event_type, .action]);

# A list holds records if the adapter emits nothing without it, and needs nothing beside it to say when and what happened.
def holds_records($path):
  getpath($path) as $list
  | $list != [] and all($list[]; type == "object" or type == "array")
    and try ((setpath($path; []) | isempty(events)) and [gist] == [null | setpath($path; $list) | gist]) catch false;

# Each list of records is cut down to one item at a time, until $at leads to a record.
def each_record($at):
  if isempty(events) then {left_out: true}
  else (first(($at + (getpath($at) | lists)) as $path | select(holds_records($path)) | $path) // null) as $path
    | if $path != null then getpath($path)[] as $item | setpath($path; [$item]) | each_record($path + [0])
      else getpath($at) as $record | events | if type == "object" and has("raw") == false then .raw = $record else . end end
  end;

# An adapter that cannot take a list is written for one record.
(if type == "array" and ([] | try ([events] | false) catch true) then .[] else . end)
| if first(events | objects | has("raw")) // false then events else each_record([]) end
