#!/bin/bash
# Run real applications on this machine, and keep their logs with each line's caller: produce.sh FOLDER APP...
# FOLDER holds, from Debian 12: the sources (apt-get source) of etcd, prometheus, zookeeper and redis, and in root/ their
# packages with ZooKeeper's libraries (dpkg -x). It also holds linkding/, with a .venv for its tests.
# Remove the sources' .pc/ and debian/, which hold copies of their files.
here=$(cd "$(dirname "$0")" && pwd)
cd "$1" && shift || exit 1
work=$(mktemp -d)
bin=$PWD/root/usr/bin

tests_of() {
    (cd "$2" && CALLER_LOG=$OLDPWD/$1.log PYTHONPATH=$here env -u http_proxy -u https_proxy -u HTTP_PROXY -u HTTPS_PROXY \
        .venv/bin/python -m pytest -q -p callers "${@:3}" | tail -1)
}
linkding() { tests_of linkding linkding -k "task or import or loader or singlefile or assets or monolith or command"; }

prometheus() {
    printf 'global: {scrape_interval: 1s, evaluation_interval: 1s}\nrule_files: [rules.yml]\nscrape_configs:
  - {job_name: own, static_configs: [{targets: ["127.0.0.1:29090"]}], file_sd_configs: [{files: [sd.json]}]}
  - {job_name: wrong, metrics_path: /none, static_configs: [{targets: ["127.0.0.1:29090"]}]}\n' >"$work/p.yml"
    echo 'groups: [{name: g, rules: [{record: r, expr: "up + on() up"}]}]' >"$work/rules.yml"
    echo '{' >"$work/sd.json"
    for _ in 1 2; do
        "$bin/prometheus" --config.file="$work/p.yml" --storage.tsdb.path="$work/tsdb" --log.level=debug \
            --web.listen-address=127.0.0.1:29090 2>>prometheus.log &
        sleep 8 && kill -HUP $! && sleep 1 && kill $! && wait $!
    done
}

etcd() {
    local -a pids
    local peers=n1=http://127.0.0.1:23801,n2=http://127.0.0.1:23802,n3=http://127.0.0.1:23803
    member() {
        "$bin/etcd" --name "n$1" --data-dir "$work/n$1" --logger zap --log-level debug --snapshot-count 10 \
            --listen-peer-urls "http://127.0.0.1:2380$1" --initial-advertise-peer-urls "http://127.0.0.1:2380$1" \
            --listen-client-urls "http://127.0.0.1:2379$1" --advertise-client-urls "http://127.0.0.1:2379$1" \
            --initial-cluster $peers 2>>etcd.log &
        pids[$1]=$!
    }
    ctl() { "$bin/etcdctl" --endpoints 127.0.0.1:23791 "$@" >/dev/null 2>&1; }
    member 1 && member 2 && member 3 && sleep 6
    for number in $(seq 25); do ctl put "key$number" value; done
    ctl compact 10; ctl defrag; ctl snapshot save "$work/snapshot"; ctl lease grant 2
    ctl user add root:root; ctl role add root; ctl user grant-role root root; ctl role add reader
    ctl role grant-permission reader read key1; ctl role delete reader; ctl auth enable
    ctl --user root:wrong get key1; ctl --user root:root auth disable
    kill -9 "${pids[3]}" && sleep 6 && member 3 && sleep 4
    for pid in "${pids[@]}"; do kill "$pid" && wait "$pid"; done
}

zookeeper() {
    local -a pids
    local jars=$PWD/root/usr/share/java path
    path=$(printf "$jars/%s.jar:" zookeeper zookeeper-jute slf4j-api slf4j-log4j12 log4j-1.2 metrics-core snappy-java \
        commons-cli commons-io netty-{common,handler,transport,buffer,codec})$work
    printf 'log4j.rootLogger=DEBUG,out\nlog4j.appender.out=org.apache.log4j.ConsoleAppender
log4j.appender.out.layout=org.apache.log4j.PatternLayout
log4j.appender.out.layout.ConversionPattern=@@%%F:%%L@@ %%d{ISO8601} %%-5p - %%m%%n\n' >"$work/log4j.properties"
    run() { exec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$path" "org.apache.zookeeper.$1" "${@:2}"; }
    for number in 1 2 3; do
        mkdir "$work/z$number" && echo $number >"$work/z$number/myid"
        printf '%s\n' tickTime=1000 initLimit=10 syncLimit=5 "dataDir=$work/z$number" "clientPort=2181$number" \
            clientPortAddress=127.0.0.1 admin.enableServer=false server.{1=127.0.0.1:28881:38881,2=127.0.0.1:28882:38882} \
            server.3=127.0.0.1:28883:38883 >"$work/z$number.cfg"
        run server.quorum.QuorumPeerMain "$work/z$number.cfg" >>zookeeper.log 2>&1 &
        pids[number]=$!
    done
    sleep 15
    printf 'create /a 1\nget /a\nset /a 2\ndelete /b\nquit\n' | (run ZooKeeperMain -server 127.0.0.1:21811) >>zookeeper.log 2>&1
    for number in 3 2 1; do kill "${pids[number]}" && sleep 3; done
}

redis() {
    # Its logger knows no caller, so the compiler adds one. Every line keeps its number.
    cp -r redis-7*/ "$work/redis"
    sed -i 's/define serverLog(level, \.\.\.)/define serverLog(level, format, ...)/
        s/_serverLog(level, __VA_ARGS__)/_serverLog(level, "@@%s:%d@@ " format, __FILE__, __LINE__, ##__VA_ARGS__)/' \
        "$work/redis/src/server.h"
    make -s -C "$work/redis/src" redis-server redis-cli MALLOC=libc OPTIMIZATION=-O0 DEBUG= >redis-build.txt 2>&1
    serve() { mkdir -p "$work/$1"; "$work/redis/src/redis-server" --port "$1" --bind 127.0.0.1 --dir "$work/$1" \
        --loglevel debug --appendonly yes --repl-diskless-sync-delay 0 "${@:2}" >>redis.log & }
    cli() { "$work/redis/src/redis-cli" -p "$@" >/dev/null; }
    for _ in 1 2; do
        serve 26379 && serve 26380 --replicaof 127.0.0.1 26379 && serve 26381 --cluster-enabled yes && sleep 3
        cli 26379 set a 1; cli 26379 bgsave; cli 26379 bgrewriteaof; cli 26381 cluster bumpepoch; sleep 1
        cli 26379 client kill type replica; sleep 2; cli 26379 shutdown; sleep 2
        cli 26380 replicaof no one; cli 26380 shutdown; cli 26381 shutdown; wait
    done
}

for application; do
    rm -f "$application.log"
    "$application"
done
rm -rf "$work"
