#!/bin/bash
started=$EPOCHREALTIME
# agent.sh TIMES [NEXT]: hands over to NEXT if there is one, then reports. It adds to the file TIMES when it started
# and when it handed over.
tool() {
  curl -sS -o /dev/null "$COUNTERSIGN_URL" -H "authorization: Bearer $COUNTERSIGN_TOKEN" -H 'content-type: application/json' \
    -d "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"$1\",\"arguments\":$2}}"
}
echo "started $started" >>"$1"
if [[ -n $2 ]]; then
  echo "handed $EPOCHREALTIME" >>"$1"
  tool handover "{\"to\":\"$2\",\"goal\":\"Go on\"}"
fi
tool report '{"summary":"Done."}'
