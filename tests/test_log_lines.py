"""From a line of a log to the statement that wrote it, and from a long log to its few telling lines."""

import json

import pytest

from ctxe.query.logs.printout import Printout, clipped
from ctxe.query.logs.writers import writers_of

FILES = {
    "pay.py": '''
        def pay(order, log):
            """Order 7 was paid in full, as a rule."""
            log.info("Order %s was paid in %s", order.id, order.currency)
            log.warning(f"Refund of {order['total']:.2f} for {order.id} is pending")
            log.error(
                "The gateway %(name)s is down, "
                "so the payment waits", extra)
            log.info("basket_emptied", user=order.user)
            raise ValueError("Card limit of {} exceeded".format(order.limit))
        def retry(order, log):
            log.error("Giving up on %s: %s", order.id, error)
        ''',
    "tests/test_pay.py": """
        def test_pay():
            assert "Order 7 was paid in EUR" in output
        """,
    "store.go": """
        package store

        func Save(lg *zap.Logger, id int) error {
            lg.Info(
                "saved snapshot",
                zap.Int("index", id),
            )
            lg.Info("saved snapshot", zap.String("path", path), zap.Int("bytes", n))
            slog.Warn("slow disk", "took", took)
            return fmt.Errorf("cannot open segment %q: %w", name, err)
            lg.Warn("lost the file", zap.Int("bytes_on_disk", n))
            if strings.HasSuffix(err.Error(), "connection reset by peer") {}
        }
        """,
    "Peer.java": """
        class Peer {
            void run(char quote) {
                if (quote == '"') LOG.info("Peer {} joined with epoch {}", id, epoch);
                LOG.warn("Lost " + count + " packets from "
                    + address + ", reconnecting");
                // LOG.info("Nothing writes this comment");
                LOG.info("{} = {}", QUEUE_LIMIT, Integer.getInteger(QUEUE_LIMIT));
                LOG.info("LEADING");
            }
            static final String QUEUE_LIMIT = "peer.queue.limit";
        }
        """,
    "queue.ts": """
        export function drain(job: Job) {
          console.error(`[worker] Job ${job.id} failed after ${job.tries} tries`);
          logger.info({ size }, 'queue drained');
        }
        """,
    "sync.rs": """
        fn sync<'a>(host: &'a str) {
            warn!("sync with {host} took {:?}, \\
                   which is too long", took);
        }
        """,
    "Mailer.php": """
        <?php
        function send($to) {
            Log::error('Mail to ' . $to . ' bounced twice');
        }
        """,
    "Cleaner.cs": """
        class Cleaner {
            void Clean() { _logger.LogInformation("Removed {Count} stalled downloads", count); }
        }
        """,
    "Scan.kt": """
        fun scan(library: Library) {
          logger.info { "Scanned $count books in ${library.name}" }
        }
        """,
    "net.c": """
        void accept_one(void) {
            serverLog(LL_VERBOSE, "Accepted %s:%d", ip, port);
            printf("Sent %" PRIu64 " bytes in %.2fms\\n", sent, took);
        }
        """,
}
CASES = {
    "2026-01-02 10:00:00,123 INFO Order 7 was paid in EUR": ["pay.py:3"],
    "WARNING:shop:Refund of 12.50 for 9 is pending": ["pay.py:4"],
    "The gateway acme is down, so the payment waits": ["pay.py:5"],
    '{"event": "basket_emptied", "user": 4}': ["pay.py:8"],
    "E   ValueError: Card limit of 500 exceeded": ["pay.py:9"],
    "ERROR Giving up on 7: Card limit of 500 exceeded": ["pay.py:11", "pay.py:9"],
    '{"level":"info","msg":"saved snapshot","index":4}': ["store.go:4"],
    'web-1  | {"level":"info","msg":"saved snapshot","path":"/a","bytes":4}': ["store.go:8"],
    'level=WARN msg="slow disk" took=2s err="cannot open segment \\"a\\": EOF"': ["store.go:9", "store.go:10"],
    "10:00 [main] INFO  Peer 3 joined with epoch 12": ["Peer.java:3"],
    "10:00 INFO - peer.queue.limit = 60": ["Peer.java:7"],
    "10:00 INFO - LEADING": ["Peer.java:8"],
    "10:00 INFO - The state is LEADING": [],
    "WARN Lost 4 packets from /10.0.0.1:80, reconnecting": ["Peer.java:4"],
    json.dumps({"log": "[worker] Job 4 failed after 3 tries\n", "stream": "stderr"}): ["queue.ts:2"],
    '{"level":30,"size":0,"msg":"queue drained"}': ["queue.ts:3"],
    "WARN sync with a.example took 3.2s, which is too long": ["sync.rs:2"],
    "[2026-01-02] production.ERROR: Mail to <masked> bounced twice": ["Mailer.php:3"],
    "[10:00:00 INF] Removed 3 stalled downloads": ["Cleaner.cs:2"],
    "INFO 1 --- [task-1] Scanned 40 books in Comics": ["Scan.kt:2"],
    "12:M 02 Jan - Accepted 127.0.0.1:4492": ["net.c:2"],
    "Sent 4096 bytes in 1.50ms": ["net.c:3"],
    '{"msg":"rotated","path":"/a","bytes_on_disk":4}': [],
    "read tcp: connection reset by peer": [],
    "INFO fetched https://peer.queue.limit/a": [],
    "INFO Nothing writes this comment": [],
    "django.request WARNING Not Found: /order/7/paid": [],
    "": [],
}


def test_each_style_of_logging_leads_to_its_statement(repo):
    with repo(FILES).open() as index:
        found = writers_of(index, list(CASES))
    assert dict(zip(CASES, ([f"{it.chunk.path}:{it.first_line}" for it in own] for own in found), strict=True)) == CASES


def test_of_twins_the_one_beside_other_lines_of_the_run_comes_first(repo):
    twin = 'def run(log):\n    log.info("Segment %d loaded", n)\n'
    with repo({"agent.py": twin, "head.py": twin + '    log.info("Replay is done")\n'}).open() as index:
        twins, _ = writers_of(index, ["Segment 4 loaded", "Replay is done"])
    assert [writer.chunk.path for writer in twins] == ["head.py", "agent.py"]


@pytest.mark.parametrize(
    "line",
    [
        "2026-01-02T10:{0:02}:07.{0}Z took {0}ms",
        '{{"ts":17{0}.5,"id":"f{0}a3c2e1-9b{0}d-4c1a-8e2f-{0}b7c","msg":"polled"}}',
        "Jan {0:2} 10:00:00 host cron[{0}]: at 0x7f{0}ab",
    ],
)
def test_lines_that_differ_in_times_and_numbers_are_one_group(line):
    assert Printout("run.log", "\n".join(map(line.format, range(1, 13)))).groups == [list(range(1, 13))]


def test_a_failing_status_and_a_setting_are_not_lost_in_a_group():
    requests = [f'10.0.0.{at} "GET /cart HTTP/1.1" {500 if at == 40 else 200} {at}' for at in range(1, 99)]
    assert next(iter(Printout("access.log", "\n".join(requests)).ranked(""))) == 40
    assert len(Printout("deploy.yaml", "\n".join(f"- port: {at}" for at in range(5))).groups) == 5


def test_the_member_of_a_group_that_the_question_names_stands_for_it():
    text = Printout("run.log", "\n".join(f"shipped order {at}" for at in range(4000, 5000)))
    assert list(text.ranked("When was order 4711 shipped?")) == [712]


def test_a_long_line_keeps_its_start_and_what_is_sought():
    line = clipped("start " + "x" * 5000 + " quota=77 " + "y" * 5000, ["quota"], 400)
    assert line.startswith("start") and "quota=77" in line and len(line) <= 400
