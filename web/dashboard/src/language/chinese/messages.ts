// Every message of the dashboard, under the folder that first uses it. docs/dashboard.md lists the
// terms. A space parts Chinese from figures and Latin letters.

export const MESSAGES = {
  // shell
  "Skip to content": "跳到正文",
  "What is shown may be out of date. The page catches up when the collector is back.":
    "当前显示的内容可能已过时。采集器恢复后，页面会自动更新。",
  Overview: "概览",
  Voice: "语音",
  Turns: "轮次",
  Budgets: "预算",
  Compare: "对比",
  Pages: "页面",
  "Demo chat": "演示聊天",
  Live: "实时",
  Offline: "离线",
  "That is not one of the collector's read tokens.": "这不是此采集器的只读令牌。",
  "Sign in": "登录",
  "Use a read token from this collector's configuration.": "请使用此采集器配置中的只读令牌。",
  Token: "令牌",
  "There is no such page": "没有这个页面",
  "Go to the overview": "返回概览",
  "Sign out": "退出登录",

  // theme
  "Switch to dark theme": "切换到深色主题",
  "Switch to light theme": "切换到浅色主题",

  // ui
  Loading: "加载中",
  Copied: "已复制",
  Selected: "已选中",
  Copy: "复制",

  // api
  "The collector cannot be reached.": "无法连接到采集器。",
  "The collector answered {status}.": "采集器返回了 {status}。",

  // format
  "1 turn": "1 轮",
  "{count} turns": "{count} 轮",
  "{part} of {turns}": "{turns}中的 {part} 轮",

  // stats
  "{turns} measured": "已测量 {turns}",
  "{count} failed": "失败 {count}",
  "{count} abandoned": "放弃 {count}",
  "* In some steps, too few turns to rely on: {needs}.":
    "* 部分时段的轮次太少，结果不可靠：{needs}。",
  "* Too few turns to rely on: {needs}.": "* 轮次太少，结果不可靠：{needs}。",
  "too few turns: {need}": "轮次太少：{need}",
  Measured: "已测量",
  Failed: "失败",
  Abandoned: "放弃",
  "not measured": "未测量",
  "Not measured": "未测量",
  OK: "正常",
  Error: "错误",
  Truncated: "中断",
  Cancelled: "已取消",
  Interrupted: "被打断",
  "{rank} needs {count}": "{rank} 需要 {count} 轮",

  // scope
  "Add filter": "添加筛选",
  "Remove filter": "移除筛选",
  "{title}: {value}": "{title}：{value}",
  "not set": "未设置",
  "New filter": "新建筛选",
  Dimension: "维度",
  Value: "取值",
  Apply: "应用",
  "No turns match": "没有符合条件的轮次",
  "No turns in this range": "此时间范围内没有轮次",
  "Try a longer range, or fewer conditions.": "请扩大时间范围，或减少筛选条件。",
  "Turns were recorded at other times. New ones appear here as they arrive.":
    "其他时间有轮次记录。新的轮次到达后会自动显示在这里。",
  "Clear search": "清除搜索",
  "Clear filters": "清除筛选",
  "15 min": "15 分钟",
  "1 hour": "1 小时",
  "24 hours": "24 小时",
  "7 days": "7 天",
  "30 days": "30 天",
  "Time range": "时间范围",
  "Clear range": "清除时间范围",
  "Last {time}": "最近{time}",
  now: "现在",
  "{from} to {to}": "{from} 至 {to}",
  "Simulated data": "模拟数据",
  "Simulated data.": "模拟数据。",
  "Nobody really waited for these turns.": "这些轮次并非真人的等待。",
  "See real turns": "查看真实轮次",
  "Real users": "真实用户",
  Probes: "拨测",
  Simulated: "模拟",
  Source: "来源",
  "The address has an unknown name": "地址中有未知的名称",
  "{parameter} names no metric, dimension or source that this collector knows.":
    "{parameter} 不是此采集器已知的指标、维度或来源。",
  "Leave it out": "去掉它",
  "Show the last 30 days": "查看最近 30 天",

  // setup
  "Only the backend's side is known here, without the network and the browser. To see what people wait, a page needs a trace id that joins its turns to the spans, and {tag}":
    "这里只有后端的数据，不含网络和浏览器。要看到用户实际等了多久，页面需要一个把轮次关联到 span 的链路 ID，以及 {tag}",
  "To see the backend's share, have it send the header {header} or the SSE comment {comment}":
    "要看到后端的耗时，请让它发送响应头 {header} 或 SSE 注释 {comment}",
  "Set up": "接入",
  "See how long people really wait": "看看用户究竟等了多久",
  "Add Tokenglass to a page that streams AI replies, then send a message there. It times each turn from key press to painted pixel, and never records what was said.":
    "把 Tokenglass 加到流式输出 AI 回复的页面上，然后在那里发一条消息。它会测量每一轮从按键到像素上屏的时间，且从不记录对话内容。",
  "Paste this into your page": "把这一行粘贴到页面中",
  "Put it before your app's own scripts.": "放在应用自己的脚本之前。",
  "script tag": "script 标签",
  "Or use the npm package": "或使用 npm 包",
  "npm snippet": "npm 代码片段",
  "Or start from the backend": "或从后端开始",
  "Send OpenTelemetry traces here with {setting}": "把 OpenTelemetry 链路数据发送到这里：{setting}",
  "With no tracing, run the tap and point your model client's base URL at it: {command}":
    "如果没有链路追踪，可以运行 tap，并把模型客户端的 base URL 指向它：{command}",
  "For a voice agent": "语音智能体",
  "Waiting for the first turn…": "正在等待第一轮对话…",
  "Send a message in the demo": "在演示中发一条消息",
  "A page that is not on localhost must be among the `allowed_origins` in `tokenglass.toml`.":
    "不在 localhost 上的页面，必须列在 `tokenglass.toml` 的 `allowed_origins` 中。",

  // csv
  "Save as CSV: {table}": "保存为 CSV：{table}",

  // charts
  "Show as a table": "以表格显示",

  // phases
  "Phase colours": "各阶段的颜色",

  // releases
  "Latest of {count} releases": "{count} 个版本中最新的几个",
  Releases: "版本",
  "{app} {name}, first seen {time}. Compare it with the one before.":
    "{app} {name}，首次出现于 {time}。点击与上一个版本对比。",
  Release: "版本",

  // backend
  "timed to the first chunk, which may be a frame without content":
    "计时到首个数据块为止，它可能是不含内容的帧",
  "† Timed to the first chunk.": "† 计时到首个数据块为止。",
  "That may be a frame without content, and the first token can be much later.":
    "它可能是不含内容的帧，首 token 可能晚得多。",
  "See them": "查看这些轮次",
  "The backend is timed to the first chunk.": "后端计时到首个数据块为止。",
  "In {share}, the backend is timed to the first chunk.": "{share}，后端计时到首个数据块为止。",
  "Leave them out": "排除这些轮次",

  // overview
  "The backend's wait": "后端的等待",
  "The backend's first chunk typically takes {time}.": "后端的首个数据块通常需要 {time}。",
  "The backend's first token typically takes {time}.": "后端的首 token 通常需要 {time}。",
  "No turn here has a first output to time. Only streamed calls have one.":
    "这些轮次都没有可计时的首个输出。只有流式调用才有。",
  "† {turns} timed to the first chunk.": "† 有 {turns}计时到首个数据块为止。",
  "The other panels leave them out.": "其他面板不包含它们。",
  Breakdown: "分组",
  "{metric} in each group. Choose one to filter the page.":
    "各组的“{metric}”。点击某一组可筛选整个页面。",
  "Break down by": "分组依据",
  "Breakdown by {dimension}": "按“{dimension}”分组",
  "The {count} groups with the most turns, of {total}.":
    "共 {total} 组，这里是轮次最多的 {count} 组。",
  Distribution: "分布",
  "Not measured in these turns.": "这些轮次中未测量此项。",
  "{metric}: histogram of {turns}": "{metric}：{turns}的直方图",
  "Distribution of {metric}": "“{metric}”的分布",
  Share: "占比",
  "Inside the backend": "后端内部",
  "Each row stands alone, because percentiles do not add up.":
    "百分位数不能相加，因此各行相互独立。",
  "Every turn that a page reported has its spans.": "页面上报的每一轮都有对应的 span。",
  "No trace id in {turns}.": "有 {turns}没有链路 ID。",
  "Have the backend return {header} or give the SDK `trace: true`. Across origins, CORS must expose that header or allow `traceparent`.":
    "请让后端返回 {header}，或给 SDK 传入 `trace: true`。跨域时，CORS 必须暴露该响应头，或允许 `traceparent`。",
  "A trace id but no spans in {turns}.": "有 {turns}带有链路 ID，却没有 span。",
  "Pass `traceparent` through every proxy and on to the model call, and give each request its own.":
    "请让 `traceparent` 经过每一层代理一直传到模型调用，并且每个请求各用一个。",
  "Check the exporter's log and its sampler, and `/metrics` for refused exports.":
    "请检查导出器的日志和采样器，并在 `/metrics` 中查看是否有被拒绝的导出。",
  "Server-only turns are left out of this page's figures.": "本页的数据不包含仅服务端上报的轮次。",
  "That way no wait counts twice. Callers that are not pages, and turns that the SDK did not sample, belong there.":
    "这样同一次等待不会被计算两次。非页面的调用方，以及 SDK 未采样的轮次，都属于这一类。",
  Joined: "已关联",
  "Client only": "仅客户端",
  "Server only": "仅服务端",
  "These turns have no spans. Server-Timing is enough for queue and prefill. To see model calls, tools and retries too, send OTLP traces to {address} or run `tokenglass tap`.":
    "这些轮次没有 span。要区分排队和预填充，有 Server-Timing 就够了。若还想看到模型调用、工具和重试，请把 OTLP 链路数据发送到 {address}，或运行 `tokenglass tap`。",
  "Joined with spans": "与 span 的关联",
  "A page's turn joins the backend's spans by trace id.":
    "页面的轮次通过链路 ID 与后端的 span 关联。",
  "of the {turns} that pages reported": "（页面共上报 {turns}）",
  "Over time": "趋势",
  "Drag to zoom. Bars count turns, with failed and abandoned ones in red.":
    "拖动可放大。柱形表示轮次数，其中红色为失败和放弃的轮次。",
  Metric: "指标",
  "{metric}: P50, P95 and P99 over time": "{metric}：P50、P95 和 P99 的趋势",
  "{metric} over time": "“{metric}”的趋势",
  Time: "时间",
  Smoothness: "流畅度",
  "How the rest of the reply streamed, at P95 across turns. Lower is smoother.":
    "回复后续内容的流式表现，取各轮的 P95。越低越流畅。",
  "worst turns": "最差的轮次",
  "The wait": "等待时间",
  "People typically wait {time}.": "用户通常等待 {time}。",
  "The backend sees a first chunk after {time}.": "后端在 {time} 后收到首个数据块。",
  "The backend sees {time}.": "后端看到的是 {time}。",
  "Over all measured turns, P50 is {p50} and P95 {p95}.":
    "在全部已测量的轮次中，P50 为 {p50}，P95 为 {p95}。",
  "Left out: {turns} timed to the first chunk.": "未计入：计时到首个数据块为止的 {turns}。",
  "No turn here has a painted reply to time.": "这些轮次都没有可计时的已绘制回复。",
  "Over the 1 turn that has both figures.": "基于同时具有两项数据的 1 轮。",
  "Over the same {count} turns with both figures.": "基于同时具有两项数据的 {count} 轮。",
  "Backend's first chunk": "后端首个数据块",
  "Where the time goes": "时间花在哪里",
  "Means of whole turns, because percentiles of phases do not add up.":
    "取整轮的均值，因为各阶段的百分位数不能相加。",
  Typical: "典型",
  "P40 to P60": "P40 至 P60",
  Slow: "慢",
  "P95 and up": "P95 及以上",
  "The slow band holds only the slowest turn: P95 needs {count} turns or more.":
    "“慢”这一档只含最慢的一轮：P95 至少需要 {count} 轮。",
  Examples: "示例",
  "{band} example {number}": "{band}示例 {number}",
  Phase: "阶段",

  // diagnosis
  "Felt slow": "感觉慢",
  "Turns that people marked as slow, newest first.": "被用户标记为慢的轮次，最新的在前。",
  "See all": "查看全部",
  "None in this range. A page marks its last turn with `tokenglass.feltSlow()`.":
    "此时间范围内没有。页面可以用 `tokenglass.feltSlow()` 标记最近的一轮。",
  "Turns that felt slow": "感觉慢的轮次",
  Started: "开始时间",
  Verdict: "判定",
  Setting: "场景",
  Findings: "诊断结论",
  "Why the tail is slow: causes by their share of the time beyond what is usual.":
    "长尾为什么慢：各原因按其在额外耗时（超出通常水平的时间）中的占比排列。",
  "What to diagnose": "诊断对象",
  "{count} more failed or were abandoned.": "另有 {count} 轮失败或被放弃。",
  "No finding yet from {turns}. A slow turn has its verdict on its own page.":
    "目前只有 {turns}，还得不出结论。慢的轮次在各自的页面上有判定。",
  "No finding: nothing in {turns} stands out from ordinary spread.":
    "没有结论：{turns}中没有超出正常波动的情况。",
  "{share} had a slow part.": "{share}有偏慢的部分。",
  "They are an even sample of {share}.": "它们是按 {share} 均匀抽取的样本。",
  "The rest of the slow time is ordinary spread.": "其余的额外耗时属于正常波动。",
  "{rank} {value}, without it {relieved}": "{rank} {value}，消除后为 {relieved}",
  "{share} affected": "{share}受影响",
  "Example {number}": "示例 {number}",
  "Only these": "只看这些",
  "More on {cause}": "详见 {cause}（英文）",
  "{title}: {value} (against {usual})": "{title}：{value}（对照值 {usual}）",
  "Held to defaults, as similar turns are too few or just as slow":
    "相似的轮次太少或同样慢，因此以默认基准衡量",
  "Compared with {turns} like it": "与相似的 {turns}相比",

  // turns
  "Check the address. It may also have been deleted, or not have arrived yet.":
    "请检查地址。它也可能已被删除，或尚未到达。",
  "See all turns": "查看全部轮次",
  "Pages of turns": "轮次分页",
  "{from} to {to} of {turns}": "第 {from} 至 {to} 轮，共 {turns}",
  "Past the last of {turns}": "已超出最后一页，共 {turns}",
  Previous: "上一页",
  Next: "下一页",
  "Search turns": "搜索轮次",
  "Search by session, user, trace or turn id": "按会话、用户、链路或轮次 ID 搜索",
  Chat: "聊天",
  Kind: "类型",
  "A wait whose two halves did not join is listed twice: as the page's turn, and as server only. The overview counts it once.":
    "两端未能关联的等待会列出两次：一次是页面的轮次，一次是“仅服务端”。概览中只计一次。",
  Phases: "阶段",
  Outcome: "结果",
  "server only": "仅服务端",

  // turn
  "Dropped values": "被丢弃的值",
  "These were reported, but are left out of every figure.": "这些值已上报，但不计入任何统计。",
  "Backend spans": "后端 span",
  "{count} of {total} are listed, recognised ones first":
    "共 {total} 个，列出 {count} 个，已识别的优先",
  "{total} in all": "共 {total} 个",
  Spans: "Span 列表",
  Span: "Span",
  "First output": "首个输出",
  "Spans of a turn": "单轮的 span",
  "Show fewer": "收起",
  "Show {count} more": "再显示 {count} 个",
  "Level {depth}": "第 {depth} 层",
  "Starts at {time}": "开始于 {time}",
  estimated: "估算",
  "first output at {time}": "首个输出于 {time}",
  "Length measured, start estimated": "时长为实测，起点为估算",
  "Goes on after the wait": "等待结束后仍在继续",
  "How it streamed": "流式过程",
  "Each beat is content arriving. The shaded start is the wait for the first word.":
    "每个脉冲表示有内容到达。开头的阴影是等待首字的时间。",
  "This turn has no timeline.": "本轮没有时间线。",
  Function: "函数",
  File: "文件",
  "Called by": "调用方",
  "The script behind the longest frame ran for {time}": "造成最长一帧的脚本运行了 {time}",
  "Stream timeline": "流的时间线",
  Arrivals: "内容到达",
  "up to {count} in {time}": "每 {time} 最多 {count} 次",
  "Slowest frame": "最慢的帧",
  "Long tasks": "长任务",
  Stalls: "停顿",
  none: "无",
  "Stream timeline by step": "流的分段时间线",
  "After key press": "按键后",
  "Long tasks and stalls": "长任务和停顿",
  "Open the trace": "打开链路",
  "Device and network": "设备和网络",
  "About this turn": "关于本轮",
  Silence: "静默",
  Waits: "等待",
  Stages: "各环节",
  Audio: "音频",
  Context: "上下文",
  "All metrics": "全部指标",
  "A dash means not measured.": "短横线表示未测量。",
  "All metrics of a turn": "单轮的全部指标",
  "The request failed.": "请求失败。",
  "The stream broke off before the reply was complete.": "回复尚未完成，流就中断了。",
  "The person stopped the reply or left the page.": "用户停止了回复，或离开了页面。",
  "The person spoke over the reply.": "用户在回复过程中插话。",
  "The caller left before the reply was complete.": "回复尚未完成，调用方就断开了。",
  "The primary had been slow, so the tap sent this call to the standby.":
    "主模型此前一直很慢，因此 tap 把这次调用发给了备用模型。",
  "The primary gave no answer, so the tap switched to the standby.":
    "主模型没有响应，因此 tap 切换到了备用模型。",
  "The primary answered 429, so the tap switched to the standby.":
    "主模型返回了 429，因此 tap 切换到了备用模型。",
  "The primary answered with a server error, so the tap switched to the standby.":
    "主模型返回了服务端错误，因此 tap 切换到了备用模型。",
  "The tap tried the standby, which failed, so the result is the primary's.":
    "tap 尝试了备用模型但未成功，因此结果来自主模型。",
  "The person spoke again before any reply.": "还没有任何回复，用户就再次开口了。",
  "The person got no reply.": "用户没有得到回复。",
  "The person reported this turn as slow.": "用户反馈这一轮很慢。",
  "The agent took its turn while the person had more to say.": "用户还没说完，智能体就接话了。",
  "Browsers do not paint a hidden tab, so paint and frame figures may be missing.":
    "浏览器不会绘制隐藏的标签页，因此绘制和帧的数据可能缺失。",
  "The device slept or its clock moved, so timings are left out.":
    "设备休眠过或时钟发生了变动，因此不记录计时。",
  "{title}.": "{title}。",
  "The turn lasted {time}.": "本轮持续了 {time}。",
  "The HTTP status was {status}.": "HTTP 状态码为 {status}。",
  Turn: "轮次详情",
  "There is no such turn": "没有这个轮次",
  "All turns": "全部轮次",
  "Turn at {time}": "{time} 的轮次",
  "Whole session": "整个会话",
  "Phases of a turn": "单轮的各阶段",
  Duration: "耗时",
  "Show the wait": "只看等待",
  "Show whole spans": "显示完整的 span",
  "Where the time went": "时间花在了哪里",
  "Time axis": "时间轴",
  "Not measured: {phases}.": "未测量：{phases}。",
  "For an exact figure, set `llm.first_token_ms` on the call's span, or put the tap before the model.":
    "要得到精确的数值，请在该调用的 span 上设置 `llm.first_token_ms`，或把 tap 放在模型前面。",
  "Network stall": "网络停顿",
  "Main-thread stall": "主线程停顿",
  "{title}: {duration} at {start}": "{title}：{duration}，始于 {start}",
  "Long task": "长任务",

  // session
  Session: "会话",
  "There is no such session": "没有这个会话",
  "Session of {turns}": "会话，共 {turns}",
  "Only the latest {count} turns are shown.": "只显示最近的 {count} 轮。",
  Timeline: "时间线",
  "Each bar stands where a wait began, and is as tall as it was long. A ring is a turn without a measured wait.":
    "每根柱的位置是等待开始的时刻，高度是等待的时长。圆圈表示没有测到等待的轮次。",
  "A wait whose two halves did not join is listed twice, each by its own machine's clock.":
    "两端未能关联的等待会列出两次，各按所在机器的时钟排列。",
  "Turns of the session": "本会话的轮次",
  At: "时刻",
  Wait: "等待",
  Until: "等到",
  "Turns of a session": "会话的轮次",
  "split utterance": "话语被截断",
  "felt slow": "感觉慢",
  underruns: "音频欠载",

  // voice
  "Latest conversations": "最近的对话",
  "Open one to see its turns on one timeline.": "打开一个对话，可在同一条时间线上查看它的各轮。",
  "No voice turns in this range": "此时间范围内没有语音轮次",
  "Split rate": "截断率",
  "In {share}, the agent took its turn and the speaker went on.":
    "{share}，智能体已经接话，而用户还在继续说。",
  "No span here says whether the speaker went on.": "这里没有 span 表明用户是否还在继续说。",
  "A shorter wait is no gain if this rises with it.": "如果这个比例随之上升，等待变短就不算改进。",
  "Only the agent reports most split turns, so a filter on what only the page knows, such as the browser, hides them.":
    "被截断的轮次大多只有智能体上报，因此按只有页面才知道的维度（如浏览器）筛选会把它们隐藏。",
  "Each against its default budget. Stages overlap, so they do not add up.":
    "各环节与其默认预算的对比。环节之间有重叠，因此不能相加。",
  Stage: "环节",
  "P99 budget": "P99 预算",
  State: "状态",
  "P99 is {share} of the budget": "P99 为预算的 {share}",
  "People typically hear a reply after {time}.": "用户通常在 {time} 后听到回复。",
  "People typically see a reply after {time}.": "用户通常在 {time} 后看到回复。",
  "The agent typically sends audio after {time}.": "智能体通常在 {time} 后发出音频。",
  "Once it takes its turn, the agent typically sends audio after {time}.":
    "接话之后，智能体通常在 {time} 后发出音频。",
  "The silence": "静默时间",
  "No turn here has a reply to time.": "这些轮次都没有可计时的回复。",
  "The agent sees {time} from taking its turn.": "从接话算起，智能体看到的是 {time}。",
  "The agent sees {time}.": "智能体看到的是 {time}。",
  "Point a Pipecat, LiveKit or hand-written agent's OTLP exporter at {address}. To time the silence that people hear, also give `tokenglass/voice` the page's microphone and reply.":
    "请把 Pipecat、LiveKit 或自研智能体的 OTLP 导出器指向 {address}。要测量用户实际听到的静默，还需把页面的麦克风和回复音频交给 `tokenglass/voice`。",
  "Only the agent's side is known here, without the network and playout, as on a phone call. In a browser, `tokenglass/voice` adds what people hear.":
    "这里只有智能体的数据，不含网络和播放，就像电话通话那样。在浏览器中，`tokenglass/voice` 可以补上用户实际听到的部分。",
  "Only the page's side is known here. To split the silence into stages, export the agent's spans and pass each exchange's `traceparent` to `voice.link()`.":
    "这里只有页面的数据。要把静默拆分到各环节，请导出智能体的 span，并把每次问答的 `traceparent` 传给 `voice.link()`。",

  // budgets
  "needs {share}": "目标 {share}",
  Met: "达标",
  Missed: "未达标",
  "Too few turns": "轮次太少",
  "No data": "无数据",
  "Preset: chat": "预设：聊天",
  "Preset: chat, fast": "预设：聊天（快速）",
  "Preset: voice": "预设：语音",
  "Preset: cache": "预设：缓存",
  "A turn that failed, or was abandoned after its limit, is a miss.":
    "失败的轮次，以及超过阈值后才被放弃的轮次，都算未达标。",
  "Budgets to show": "要显示的预算",
  "In force": "当前生效",
  "No budgets are set yet.": "尚未设置预算。",
  "This is how the turns would fare under a preset. To hold them to it, add this to `tokenglass.toml` and restart the collector.":
    "以下是这些轮次在某个预设下的表现。要启用它，请把这段配置加入 `tokenglass.toml` 并重启采集器。",
  "the preset": "预设配置",
  Budget: "预算",
  Actual: "实测值",
  "Turns within the limit": "阈值内的轮次",
  Misses: "未达标",
  Alerts: "告警",
  "{part} of {whole}": "{part} / {whole}",
  "no receiver": "无接收方",
  "Try a limit": "试算阈值",
  "How soon": "响应有多快",
  "The share of turns under each limit. 100 ms feels instant, 1 s keeps a train of thought, and after 10 s attention has gone.":
    "低于各阈值的轮次占比。100 ms 让人感觉是即时的，1 s 不会打断思路，超过 10 s 注意力就转移了。",
  "Covered by feedback": "反馈覆盖率",
  "How much of the wait for the first word came after an echo, a skeleton or a placeholder.":
    "等待首字的时间里，有多少发生在回显、骨架屏或占位内容出现之后。",
  "No turn has both first feedback and a painted word.": "没有同时具有首次反馈和首字上屏的轮次。",
  "Nothing on screen, median": "屏幕无变化的时间（中位数）",
  "No feedback before the reply": "回复之前没有反馈",
  "Move the limit": "调整阈值",
  Limit: "阈值",
  "At {limit}, {share} would pass.": "阈值为 {limit} 时，{share}可以达标。",
  "Add this to `tokenglass.toml`, and restart the collector. It replaces the preset's rule.":
    "把这段配置加入 `tokenglass.toml` 并重启采集器。它会取代预设中的对应规则。",
  "Put this in place of the budget's entry in `tokenglass.toml`, and restart the collector.":
    "用这段配置替换 `tokenglass.toml` 中该预算的条目，并重启采集器。",
  "the budget": "预算配置",
  info: "提示",
  warning: "警告",
  critical: "严重",

  // alerts
  "4 hours": "4 小时",
  "1 day": "1 天",
  "1 week": "1 周",
  "Admin token": "管理员令牌",
  Unmute: "取消静音",
  "Mute for": "静音",
  "Length of the mute": "静音时长",
  "Send a test to {name}": "向 {name} 发送测试",
  "{name} took the test alert.": "{name} 已收到测试告警。",
  "Sending…": "发送中…",
  "Muted until {time}. Incidents are still recorded, and those that are open then are sent.":
    "静音至 {time}。事件仍会记录，届时尚未恢复的事件会被发送。",
  "All incidents, whatever the range and filters.": "全部事件，不受时间范围和筛选的影响。",
  "Last checked {time}.": "上次检查于 {time}。",
  "No receiver is set, so alerts show only here. Add one":
    "尚未设置接收方，告警只会显示在这里。添加一个",
  "the receiver": "接收方配置",
  "No alert has fired.": "还没有触发过告警。",
  "Show all {count}": "显示全部 {count} 条",
  "Firing alerts": "正在告警",
  "Firing:": "告警中：",
  "See alerts": "查看告警",
  "since {time}": "始于 {time}",
  Firing: "告警中",
  Resolved: "已恢复",
  "Muted, so {receiver} was not told.": "处于静音期间，因此未通知 {receiver}。",
  "“{news}” to {receiver}: delivered {time}.": "发给 {receiver} 的“{news}”：已于 {time} 送达。",
  "“{news}” to {receiver}: due {time}.": "发给 {receiver} 的“{news}”：将于 {time} 发送。",
  "“{news}” to {receiver}: given up {time}.": "发给 {receiver} 的“{news}”：已于 {time} 放弃。",
  "Attempt {attempts}: {error}.": "第 {attempts} 次尝试：{error}。",

  // compare
  "Means of whole turns: P40 to P60, and P95 and up.": "整轮的均值：P40 至 P60，以及 P95 及以上。",
  "Typical and slow turns compared": "典型轮次与慢轮次的对比",
  Worse: "变差",
  Better: "变好",
  Changed: "有变化",
  "No clear change": "无明显变化",
  Before: "之前",
  After: "之后",
  Change: "变化",
  Relative: "相对变化",
  Interval: "置信区间",
  Period: "时段",
  "Wait to compare": "要对比的等待",
  by: "按",
  "Compare by": "对比依据",
  "Before, from": "之前：开始",
  "Before, to": "之前：结束",
  "After, from": "之后：开始",
  "After, to": "之后：结束",
  Periods: "时段",
  "Clearly more turns failed: {after}, against {before}.":
    "失败的轮次明显增多：从 {before} 升至 {after}。",
  "Clearly fewer turns failed: {after}, against {before}.":
    "失败的轮次明显减少：从 {before} 降至 {after}。",
  "Clearly more turns were abandoned: {after}, against {before}.":
    "被放弃的轮次明显增多：从 {before} 升至 {after}。",
  "Clearly fewer turns were abandoned: {after}, against {before}.":
    "被放弃的轮次明显减少：从 {before} 降至 {after}。",
  "Clearly more utterances were cut in two: {after}, against {before}. Cutting people off looks fast.":
    "被中途截断的话语明显增多：从 {before} 升至 {after}。抢话会让等待显得更短。",
  "Those that got no reply are in no median.": "没有得到回复的轮次不计入任何中位数。",
  "{side} has no turn with this wait.": "“{side}”中没有测到这项等待的轮次。",
  "There are too few turns to tell.": "轮次太少，无法判断。",
  "No clear change in the typical wait.": "典型的等待没有明显变化。",
  "{time} longer": "增加了 {time}",
  "{time} shorter": "减少了 {time}",
  "The typical wait is {change} in {side}.": "在“{side}”中，典型的等待{change}。",
  "{phase} moved most, by {time}.": "变化最大的是“{phase}”，相差 {time}。",
  "the period before": "上一个时段",
  "a day earlier": "一天前",
  "a week earlier": "一周前",
  against: "对照",
  "Earlier period": "对照时段",
  "Set the dates": "指定日期",
  "The periods overlap, so they share turns and differ less.":
    "两个时段有重叠，因此包含相同的轮次，差异会偏小。",
  "Phase by phase": "逐阶段对比",
  "Medians, which need not add up. A clear change is at least 5%, and holds at 95% confidence across all metrics together.":
    "各项均为中位数，相加未必等于总数。“明显变化”指变化至少 5%，且在所有指标合计 95% 的置信水平下成立。",
  "Phases compared": "各阶段的对比",
  "A larger side is represented by {turns} drawn at random.":
    "轮次较多的一侧，以随机抽取的 {turns}为代表。",
  "Other metrics": "其他指标",
  "Of the same turns, where both sides have them.": "来自同一批轮次，仅列出两侧都有的指标。",
  "Other metrics compared": "其他指标的对比",
  from: "从",
  to: "到",
  Swap: "互换",
  "Two values of “{dimension}” are needed": "“{dimension}”需要有两个取值",
  "Choose another for one side.": "请为其中一侧另选一个。",
  "These turns have fewer than two. Try a longer range, or compare by something else.":
    "这些轮次中的取值不足两个。请扩大时间范围，或换一个对比依据。",
  "Compare two periods": "对比两个时段",
  Sides: "对比的两侧",
  "Sides compared": "两侧的对比",
};
