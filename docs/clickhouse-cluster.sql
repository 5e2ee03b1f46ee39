-- What `--store http://HOST/tokenglass?cluster=main` creates. See clickhouse.md.
-- Generated: UPDATE_DOCS=1 cargo test --workspace --test store schema_of_a_cluster

CREATE DATABASE IF NOT EXISTS `tokenglass` ON CLUSTER `main`;

CREATE TABLE IF NOT EXISTS `tokenglass`.state_local ON CLUSTER `main` (
    name String,
    version UInt64,
    body String
)
ENGINE = ReplicatedReplacingMergeTree('/clickhouse/tables/{shard}/tokenglass/state', '{replica}', version)
ORDER BY name
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

CREATE TABLE IF NOT EXISTS `tokenglass`.state ON CLUSTER `main` AS `tokenglass`.state_local
ENGINE = Distributed('main', 'tokenglass', 'state_local', cityHash64(name));

CREATE TABLE IF NOT EXISTS `tokenglass`.evidence_local ON CLUSTER `main` (
    started_at Int64 CODEC(Delta, ZSTD),
    digest UInt64,
    user String CODEC(ZSTD),
    body String CODEC(ZSTD(3))
)
ENGINE = ReplicatedReplacingMergeTree('/clickhouse/tables/{shard}/tokenglass/evidence', '{replica}')
PARTITION BY intDiv(started_at, 86400000)
ORDER BY (started_at, digest)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, index_granularity = 512;

CREATE TABLE IF NOT EXISTS `tokenglass`.evidence ON CLUSTER `main` AS `tokenglass`.evidence_local
ENGINE = Distributed('main', 'tokenglass', 'evidence_local', digest);

CREATE TABLE IF NOT EXISTS `tokenglass`.outline_local ON CLUSTER `main` (
    key UInt128,
    kind Enum8('report' = 1, 'span' = 2, 'link' = 3, 'placed' = 4, 'origin' = 5),
    span_id UInt64,
    other UInt128,
    digest UInt64,
    started_at Int64 CODEC(Delta, ZSTD),
    parent_id UInt64,
    seq UInt32,
    is_voice Bool
)
ENGINE = ReplicatedReplacingMergeTree('/clickhouse/tables/{shard}/tokenglass/outline', '{replica}')
PARTITION BY intDiv(started_at, 2592000000)
PRIMARY KEY (key, kind)
ORDER BY (key, kind, span_id, other, digest, started_at)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, index_granularity = 512, min_compress_block_size = 4096;

CREATE TABLE IF NOT EXISTS `tokenglass`.outline ON CLUSTER `main` AS `tokenglass`.outline_local
ENGINE = Distributed('main', 'tokenglass', 'outline_local', cityHash64(key));

CREATE TABLE IF NOT EXISTS `tokenglass`.work_local ON CLUSTER `main` (
    id UInt64,
    is_done UInt8,
    collector UInt64,
    size UInt64,
    turns Array(UInt128),
    spans Array(Tuple(UInt128, UInt64)),
    at DateTime64(3) DEFAULT now64(3)
)
ENGINE = ReplicatedReplacingMergeTree('/clickhouse/tables/{shard}/tokenglass/work', '{replica}', is_done)
ORDER BY id
TTL toDateTime(at) + INTERVAL 1 HOUR WHERE is_done = 1
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

CREATE TABLE IF NOT EXISTS `tokenglass`.work ON CLUSTER `main` AS `tokenglass`.work_local
ENGINE = Distributed('main', 'tokenglass', 'work_local', id);

CREATE TABLE IF NOT EXISTS `tokenglass`.turns_local ON CLUSTER `main` (
    id UInt128,
    started_at Int64 CODEC(Delta, ZSTD),
    version UInt128 CODEC(ZSTD),
    is_gone Bool,
    tags Map(LowCardinality(String), LowCardinality(String)) CODEC(ZSTD),
    `app` LowCardinality(String) CODEC(ZSTD),
    `feature` LowCardinality(String) CODEC(ZSTD),
    `release` LowCardinality(String) CODEC(ZSTD),
    `environment` LowCardinality(String) CODEC(ZSTD),
    `instance` LowCardinality(String) CODEC(ZSTD),
    `cold_start` LowCardinality(String) CODEC(ZSTD),
    `kind` LowCardinality(String) CODEC(ZSTD),
    `source` LowCardinality(String) CODEC(ZSTD),
    `outcome` LowCardinality(String) CODEC(ZSTD),
    `witness` LowCardinality(String) CODEC(ZSTD),
    `model` LowCardinality(String) CODEC(ZSTD),
    `provider` LowCardinality(String) CODEC(ZSTD),
    `standby` LowCardinality(String) CODEC(ZSTD),
    `dialect` LowCardinality(String) CODEC(ZSTD),
    `status` LowCardinality(String) CODEC(ZSTD),
    `server_basis` LowCardinality(String) CODEC(ZSTD),
    `framework` LowCardinality(String) CODEC(ZSTD),
    `asr_model` LowCardinality(String) CODEC(ZSTD),
    `tts_model` LowCardinality(String) CODEC(ZSTD),
    `transport` LowCardinality(String) CODEC(ZSTD),
    `push_to_talk` LowCardinality(String) CODEC(ZSTD),
    `split` LowCardinality(String) CODEC(ZSTD),
    `region` LowCardinality(String) CODEC(ZSTD),
    `browser` LowCardinality(String) CODEC(ZSTD),
    `os` LowCardinality(String) CODEC(ZSTD),
    `device` LowCardinality(String) CODEC(ZSTD),
    `gpu` LowCardinality(String) CODEC(ZSTD),
    `memory` LowCardinality(String) CODEC(ZSTD),
    `network` LowCardinality(String) CODEC(ZSTD),
    `protocol` LowCardinality(String) CODEC(ZSTD),
    `connection` LowCardinality(String) CODEC(ZSTD),
    `first_turn` LowCardinality(String) CODEC(ZSTD),
    `felt_slow` LowCardinality(String) CODEC(ZSTD),
    `hidden` LowCardinality(String) CODEC(ZSTD),
    `clock_jump` LowCardinality(String) CODEC(ZSTD),
    `sample_rate` LowCardinality(String) CODEC(ZSTD),
    `user` String CODEC(ZSTD),
    `session` String CODEC(ZSTD),
    `trace_id` String CODEC(ZSTD),
    `ttft.visible` Nullable(Float64) CODEC(ZSTD),
    `ttft.callback` Nullable(Float64) CODEC(ZSTD),
    `ttft.request` Nullable(Float64) CODEC(ZSTD),
    `ttft.server` Nullable(Float64) CODEC(ZSTD),
    `first_feedback` Nullable(Float64) CODEC(ZSTD),
    `total` Nullable(Float64) CODEC(ZSTD),
    `waited` Nullable(Float64) CODEC(ZSTD),
    `phase.input` Nullable(Float64) CODEC(ZSTD),
    `phase.connect` Nullable(Float64) CODEC(ZSTD),
    `phase.queue` Nullable(Float64) CODEC(ZSTD),
    `phase.prefill` Nullable(Float64) CODEC(ZSTD),
    `phase.transit` Nullable(Float64) CODEC(ZSTD),
    `phase.wait` Nullable(Float64) CODEC(ZSTD),
    `phase.think` Nullable(Float64) CODEC(ZSTD),
    `phase.parse` Nullable(Float64) CODEC(ZSTD),
    `phase.paint` Nullable(Float64) CODEC(ZSTD),
    `phase.other` Nullable(Float64) CODEC(ZSTD),
    `connect.dns` Nullable(Float64) CODEC(ZSTD),
    `connect.tcp` Nullable(Float64) CODEC(ZSTD),
    `connect.tls` Nullable(Float64) CODEC(ZSTD),
    `connect.other` Nullable(Float64) CODEC(ZSTD),
    `long_task.max` Nullable(Float64) CODEC(ZSTD),
    `long_task.total` Nullable(Float64) CODEC(ZSTD),
    `jank.ratio` Nullable(Float64) CODEC(ZSTD),
    `jank.count` Nullable(Float64) CODEC(ZSTD),
    `frames.missed` Nullable(Float64) CODEC(ZSTD),
    `paint_gap.p95` Nullable(Float64) CODEC(ZSTD),
    `paint_gap.max` Nullable(Float64) CODEC(ZSTD),
    `stall.network` Nullable(Float64) CODEC(ZSTD),
    `stall.main_thread` Nullable(Float64) CODEC(ZSTD),
    `render_lag.max` Nullable(Float64) CODEC(ZSTD),
    `gap.p50` Nullable(Float64) CODEC(ZSTD),
    `gap.p95` Nullable(Float64) CODEC(ZSTD),
    `gap.max` Nullable(Float64) CODEC(ZSTD),
    `gap.stddev` Nullable(Float64) CODEC(ZSTD),
    `time_per_token` Nullable(Float64) CODEC(ZSTD),
    `fps.mean` Nullable(Float64) CODEC(ZSTD),
    `fps.stddev` Nullable(Float64) CODEC(ZSTD),
    `fps.min` Nullable(Float64) CODEC(ZSTD),
    `e2e.first_audio` Nullable(Float64) CODEC(ZSTD),
    `e2e.first_audio_sent` Nullable(Float64) CODEC(ZSTD),
    `e2e.from_release` Nullable(Float64) CODEC(ZSTD),
    `e2e.first_text` Nullable(Float64) CODEC(ZSTD),
    `voice.endpoint` Nullable(Float64) CODEC(ZSTD),
    `voice.asr` Nullable(Float64) CODEC(ZSTD),
    `voice.tools` Nullable(Float64) CODEC(ZSTD),
    `voice.llm` Nullable(Float64) CODEC(ZSTD),
    `voice.chunking` Nullable(Float64) CODEC(ZSTD),
    `voice.tts` Nullable(Float64) CODEC(ZSTD),
    `voice.other` Nullable(Float64) CODEC(ZSTD),
    `voice.network` Nullable(Float64) CODEC(ZSTD),
    `voice.wait` Nullable(Float64) CODEC(ZSTD),
    `voice.playout` Nullable(Float64) CODEC(ZSTD),
    `vad.utterance_end` Nullable(Float64) CODEC(ZSTD),
    `vad.split_rate` Nullable(Float64) CODEC(ZSTD),
    `asr.partial_first` Nullable(Float64) CODEC(ZSTD),
    `asr.final` Nullable(Float64) CODEC(ZSTD),
    `asr.partials` Nullable(Float64) CODEC(ZSTD),
    `llm.first_token` Nullable(Float64) CODEC(ZSTD),
    `llm.last_token` Nullable(Float64) CODEC(ZSTD),
    `llm.queue` Nullable(Float64) CODEC(ZSTD),
    `tts.first_audio` Nullable(Float64) CODEC(ZSTD),
    `audio.upstream.rtt` Nullable(Float64) CODEC(ZSTD),
    `audio.upstream.jitter` Nullable(Float64) CODEC(ZSTD),
    `audio.packet_loss` Nullable(Float64) CODEC(ZSTD),
    `audio.send_backlog` Nullable(Float64) CODEC(ZSTD),
    `audio.last_frame_sent` Nullable(Float64) CODEC(ZSTD),
    `audio.reconnects` Nullable(Float64) CODEC(ZSTD),
    `audio.jitter_buffer` Nullable(Float64) CODEC(ZSTD),
    `audio.output_latency` Nullable(Float64) CODEC(ZSTD),
    `audio.underruns` Nullable(Float64) CODEC(ZSTD),
    `audio.underrun_time` Nullable(Float64) CODEC(ZSTD),
    `tokens.input` Nullable(Float64) CODEC(ZSTD),
    `tokens.cached` Nullable(Float64) CODEC(ZSTD),
    `tokens.output` Nullable(Float64) CODEC(ZSTD),
    `tokens.reasoning` Nullable(Float64) CODEC(ZSTD),
    `reply.chars` Nullable(Float64) CODEC(ZSTD),
    `cache.hit_ratio` Nullable(Float64) CODEC(ZSTD),
    `cache.prefix_repeat` Nullable(Float64) CODEC(ZSTD),
    `retries` Nullable(Float64) CODEC(ZSTD),
    `rate_limited` Nullable(Float64) CODEC(ZSTD),
    `gc.pause` Nullable(Float64) CODEC(ZSTD),
    `tool.time` Nullable(Float64) CODEC(ZSTD)
)
ENGINE = ReplicatedReplacingMergeTree('/clickhouse/tables/{shard}/tokenglass/turns', '{replica}', version)
PARTITION BY intDiv(started_at, 86400000)
ORDER BY (started_at, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

CREATE TABLE IF NOT EXISTS `tokenglass`.turns ON CLUSTER `main` AS `tokenglass`.turns_local
ENGINE = Distributed('main', 'tokenglass', 'turns_local', cityHash64(id));

CREATE TABLE IF NOT EXISTS `tokenglass`.sightings_local ON CLUSTER `main` (
    day Int64,
    epoch UInt32,
    source String,
    app String,
    environment String,
    release String,
    first_seen SimpleAggregateFunction(min, Int64),
    tag_names SimpleAggregateFunction(groupUniqArrayArray, Array(String))
)
ENGINE = ReplicatedAggregatingMergeTree('/clickhouse/tables/{shard}/tokenglass/sightings', '{replica}')
ORDER BY (day, epoch, source, app, environment, release)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

CREATE TABLE IF NOT EXISTS `tokenglass`.sightings ON CLUSTER `main` AS `tokenglass`.sightings_local
ENGINE = Distributed('main', 'tokenglass', 'sightings_local', day);

CREATE MATERIALIZED VIEW IF NOT EXISTS `tokenglass`.turns_to_sightings ON CLUSTER `main`
TO `tokenglass`.sightings_local AS
SELECT intDiv(started_at, 86400000) AS day, toUInt32(bitShiftRight(version, 96)) AS epoch,
    source, app, environment, release, min(started_at) AS first_seen,
    groupUniqArrayArray(CAST(mapKeys(tags), 'Array(String)')) AS tag_names
FROM `tokenglass`.turns_local WHERE NOT is_gone AND true
GROUP BY day, epoch, source, app, environment, release;
