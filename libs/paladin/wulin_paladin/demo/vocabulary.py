"""The words of the engine's own menus, by the numbers at which it looks for them."""

_RUNS = {
    2: "歷練 狀態 法術 行囊 設定 踏入江湖 重拾舊事 戰利 文 存檔 讀檔 音樂 音效 離開",
    17: "關 開 否 是 銀錢 穿戴 使用 投擲 售價 封 定 眠 亂 得到歷練 沒能逃走 提升 學會",
    35: "持有",
    43: "第一卷 第二卷 第三卷 第四卷 第五卷 等級 氣血 內力 攻擊 靈力 防禦 身法 運氣",
    56: "自動 道具 防守 逃走 狀態",
}
MENU_WORDS = {
    first + offset: word for first, run in _RUNS.items() for offset, word in enumerate(run.split())
}

_PAIRS = (
    "歷历 練练 狀状 態态 術术 設设 舊旧 戰战 檔档 讀读 樂乐 離离 開开 關关 銀银 錢钱 擲掷 價价 "
    "亂乱 沒没 學学 會会 級级 氣气 內内 擊击 靈灵 禦御 運运 動动 間间 乾干 問问 長长 鎮镇 進进 "
    "東东 邊边 現现 還还 來来 霧雾 讓让 嗎吗 裡里 買买 門门 備备 無无 著着 聞闻 獵猎 夾夹 這这 "
    "塊块 涼凉 歸归 聽听 響响 劇剧 終终"
)
SIMPLIFIED = {ord(pair[0]): pair[1] for pair in _PAIRS.split()}
