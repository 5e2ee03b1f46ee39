/** By HTTP status. */
export const REFUSALS: Record<number, string> = {
  400: "请求的参数有误。",
  401: "令牌无效。",
  403: "没有权限。",
  404: "找不到请求的内容。",
  429: "请求过于频繁，请稍后再试。",
  502: "接收方没有收下消息。",
  503: "采集器暂时不可用，请稍后再试。",
};

export const DROP_REASONS: Record<string, string> = {
  unknown_name: "目录中没有这个名称。",
  derived: "该值由采集器推算，不能直接上报。",
  impossible: "真实的测量不可能得到这个值。",
  out_of_order: "该时间点与其他时间点的先后顺序矛盾。",
  exceeds_stretch: "各部分之和超过了它们所在的时段。",
  clock_jump: "本轮期间设备休眠过，或时钟发生了跳变。",
  too_many_values: "取值的数量已达上限。",
  ambiguous: "上报的数据有不止一种解读。",
};
