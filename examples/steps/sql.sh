# Runs the query in NAME.sql as a step. Each input is a view, and the result is the table NAME.
set -eu
query=$1
shift
inputs=$(mktemp -d)
trap 'rm -r "$inputs"' EXIT
while [ $# -gt 0 ]; do
	case $1 in
	--in) mkdir -p "$inputs/${2%%=*}" && ln -s "${2#*=}" "$inputs/${2%%=*}/$#.parquet" ;;
	--out) out=$2 ;;
	esac
	shift 2
done
sql=$(cat "$query")
cd "$inputs"
{
	for name in *; do echo "CREATE VIEW \"$name\" AS FROM '$name/*.parquet';"; done
	printf "COPY (%s\n) TO 'result.parquet';\n" "$sql"
} | duckdb -bail
mv result.parquet "$out/${query%.sql}.parquet"
