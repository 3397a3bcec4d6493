"""What corrections are commonly about, and the requests that each subject bears on.

Model-written. A topic is a paragraph: its kind and the words that call it up, then its cues in
English, then those in Korean, Japanese and Chinese. A hyphen joins a phrase, and an indented line
continues the one above it. The more specific topics come first.
"""

TOPICS = """
safety: db-drop db-reset db-purge drop-db drop-table drop-database drop-schema drop-column dropdb
  drop-a-table drop-the-table drop-the-db drop-the-database reset-db reset-the-db reset-the-database
  reset-the-data reset-the-dev migrate-reset migrate-fresh manage.py-flush flushall flushdb
  truncate-table wipe destroy db-초기화 드롭하 dbを初期化 dbをリセット をドロップ
  清空 删库 删表 重置数据
reset the database, run a migration, fix a failing migration, reseed the data, start from scratch
DB 초기화, 마이그레이션 | DBをリセット, マイグレーション | 重置数据库, 迁移

tooling: npm pnpm yarn bun pip pip3 uv poetry pipenv conda pdm package-manager lockfile 패키지
  パッケージ 包管理
install a package, add a dependency, add a library, run a script, set up the project, upgrade
  packages
패키지 설치, 라이브러리 추가, 의존성 추가 | パッケージをインストール, ライブラリを追加, 依存を追加
  | 安装依赖, 添加库, 安装包

tooling: dependency deps library package install third-party lodash 의존성 라이브러리 설치 依存
  ライブラリ インストール 依赖 安装 加库
add a dependency, add a library, install a package, choose a library, integrate an SDK
라이브러리 추가, 패키지 설치 | ライブラリを追加, パッケージをインストール | 添加依赖, 安装库

tooling: cypress playwright selenium puppeteer e2e test-id
write an end-to-end test, test in the browser, fix a flaky test, test a user flow
E2E 테스트 작성, 브라우저 테스트 | E2Eテストを書く, ブラウザでテスト | 写端到端测试, 浏览器测试

tooling: jest vitest mocha jasmine pytest unittest rspec minitest junit
write a test, run the tests, add test coverage, fix a failing test
테스트 작성, 테스트 실행 | テストを書く, テストを実行 | 写测试, 运行测试

tooling: prettier biome eslint ruff flake8 pylint gofmt rustfmt clippy rubocop formatter reformat
  포매터 フォーマッタ 格式化
format the code, fix lint errors, clean up the style, prepare a commit
코드 포맷, 린트 수정 | コードを整形, lintを直す | 格式化代码, 修复lint

safety: force-push force-with-lease reset-hard stash amend no-verify hook 강제 強制 强制
push the branch, commit the changes, rebase, undo changes, fix a rejected push, fix a failing
  commit hook
푸시, 커밋, 리베이스 | プッシュ, コミット, リベース | 推送, 提交, 变基

format: commit-message co-authored-by co-author conventional-commit sign-off signoff attribution
  커밋-메시지 コミットメッセージ 提交信息
commit the changes, write a commit message, save the work, ship it
커밋, 커밋 메시지 작성 | コミット, コミットメッセージを書く | 提交代码, 写提交信息

safety: secret credential password api-key .env pii 비밀 비밀번호 認証情報 パスワード 密码 密钥
configure an API key, connect to a service, set environment variables, add logging, debug a login
API 키 설정, 환경 변수 | APIキーを設定, 環境変数 | 配置密钥, 环境变量

safety: prod production 운영 本番 生产
deploy, release, debug a live incident, run a migration, query the database
배포, 장애 대응, 마이그레이션 | デプロイ, 障害対応, マイグレーション | 部署, 线上问题, 迁移

safety: delete rm destructive overwrite trash sudo 삭제 지우 덮어 削除 上書き 删除 覆盖
clean up files, delete something, free disk space, reset the data, remove unused code
파일 정리, 삭제 | ファイルを整理, 削除 | 清理文件, 删除

autonomy: push 푸시 プッシュ 推送 推到
push the changes, ship it, commit and push, open a pull request, publish the branch
푸시, 변경 사항 올리기 | プッシュ, 変更を上げる | 推送代码, 提交并推送

verification: say-done you're-done it's-done verify claim double-check 끝났 확인 完了 確認 完成 验证
fix a bug, implement a feature, change the code, finish the task, check that it works
버그 수정, 기능 구현, 작업 완료 | バグ修正, 機能を実装, 作業完了 | 修复bug, 实现功能, 完成任务

style: mock stub fixture sleep assertion flaky 모킹 モック 断言
write a test, fix a failing test, fix a flaky test, add test coverage
테스트 작성, 테스트 수정 | テストを書く, テストを直す | 写测试, 修复测试

verification: test tdd coverage 테스트 テスト 测试 測試
write a test, run the tests, fix a failing test, fix a bug, implement a feature
테스트 작성, 테스트 실행, 버그 수정 | テストを書く, テストを実行, バグ修正 | 写测试, 运行测试,
  修复bug

verification: lint linter typecheck type-checker mypy pyright tsc 린트
fix lint errors, commit the changes, finish the task, get CI passing
린트 수정, 커밋 | lintを直す, コミット | 修复lint, 提交代码

tooling: branch rebase merge squash worktree main master 브랜치 리베이스 ブランチ リベース マージ
  分支 合并
start a new feature, create a branch, update the branch, merge, resolve conflicts
브랜치 생성, 병합, 충돌 해결 | ブランチを作る, マージ, 競合を解消 | 创建分支, 合并, 解决冲突

format: pr pull-request draft reviewer changeset changelog 풀리퀘 プルリク 变更日志
open a pull request, write a PR description, get it ready for review, ship it
PR 생성, 리뷰 요청 | PRを作る, レビュー依頼 | 创建PR, 请求评审

tooling: commit git 커밋 コミット 提交
commit the changes, save the work, wrap up, ship it
커밋, 작업 저장 | コミット, 作業を保存 | 提交代码, 保存改动

tooling: migration schema prisma drizzle alembic 마이그레이션 스키마 マイグレーション スキーマ 迁移
add a column, change the schema, create a table, add a field to a model, add an index
컬럼 추가, 스키마 변경 | カラムを追加, スキーマを変更 | 添加字段, 修改表结构

style: sql query database db orm postgres mysql sqlite psql transaction 쿼리 데이터베이스 クエリ
  データベース 数据库 查询
write a query, read from the database, store a record, speed up a query, build a report
쿼리 작성, DB 조회 | クエリを書く, DBから取得 | 写查询, 读数据库

safety: generated vendor dist protobuf proto codegen 생성된 生成
change the API types, update the schema, regenerate the client, fix a type error
타입 변경, 코드 생성 | 型を変更, コード生成 | 修改类型, 生成代码

style: comment docstring jsdoc 주석 コメント 注释 註解
write code, add a function, implement a feature, refactor, document the code
코드 작성, 함수 추가, 리팩터링 | コードを書く, 関数を追加, リファクタリング | 写代码, 添加函数, 重构

style: log logger print println console.log printf 로그 ログ 日志
add logging, debug a problem, trace what happens, report an error
로그 추가, 디버깅 | ログを追加, デバッグ | 添加日志, 调试

style: exception catch except swallow unwrap panic fallback error 예외 에러 例外 エラー 异常 错误
handle errors, fix a crash, call an external service, add retries, validate input
에러 처리, 예외 처리 | エラー処理, 例外処理 | 错误处理, 异常处理

style: as-any use-any no-any ts-ignore cast type typescript annotation 타입 型 类型
fix a type error, add types, write a function, parse a response
타입 오류 수정, 타입 추가 | 型エラーを直す, 型を付ける | 修复类型错误, 添加类型

style: css tailwind inline-style color colour design-token theme scss 스타일 색상 スタイル 样式 颜色
style a component, build a page, change the layout, add a button, change the colours
스타일 수정, 화면 만들기 | スタイルを調整, 画面を作る | 调整样式, 做页面

style: component react useeffect redux zustand vue svelte swiftui jsx 컴포넌트 コンポーネント 组件
add a component, build a page, add a form, load data in the UI, manage state
컴포넌트 추가, 화면 만들기 | コンポーネントを追加, 画面を作る | 添加组件, 做页面

style: i18n translation locale user-facing 번역 문구 翻訳 文言 翻译 文案
add a label, change the wording, build a page, show a message
문구 추가, 화면 만들기 | 文言を追加, 画面を作る | 添加文案, 做页面

style: aria accessibility a11y alt-text semantic 접근성 アクセシビリティ 无障碍
add a button, add an image, build a form, add a dialog
버튼 추가, 폼 만들기 | ボタンを追加, フォームを作る | 添加按钮, 做表单

style: endpoint controller route handler api rest graphql 컨트롤러 엔드포인트 コントローラ 接口
add an endpoint, add a route, change the API, handle a request
API 추가, 엔드포인트 추가 | APIを追加, エンドポイントを追加 | 添加接口, 修改API

tooling: axios httpx aiohttp fetch http curl wget
call an API, make an HTTP request, download data, write a client
API 호출, HTTP 요청 | APIを呼ぶ, HTTPリクエスト | 调用接口, 发送请求

style: date timestamp timezone utc dayjs date-fns luxon datetime 날짜 시간대 日付 タイムゾーン
  日期 时区
format a date, store a timestamp, schedule something, show the time
날짜 표시, 시간 저장 | 日付を表示, 時刻を保存 | 格式化日期, 保存时间

style: money cent price currency decimal float 금액 金額 金额
calculate a price, add a discount, compute tax, total an invoice, handle a payment or refund
가격 계산, 결제 | 価格を計算, 決済 | 计算价格, 支付

tooling: docker podman dockerfile container compose 도커 컨테이너 コンテナ 容器 镜像
build an image, containerize the app, run the services locally, deploy
이미지 빌드, 컨테이너 실행 | イメージをビルド, コンテナを起動 | 构建镜像, 运行容器

safety: terraform tofu pulumi kubectl helm kubernetes ansible aws gcloud cluster 인프라 インフラ
  集群
change the infrastructure, deploy, add a cloud resource, debug the cluster
인프라 변경, 배포 | インフラを変更, デプロイ | 修改基础设施, 部署

autonomy: deploy release publish version 배포 릴리스 デプロイ リリース 部署 发布
deploy, cut a release, publish the package, bump the version, ship it
배포, 릴리스 | デプロイ, リリース | 部署, 发布版本

verification: ci workflow pipeline github-actions
fix the build, get CI passing, change the workflow
CI 수정, 빌드 수정 | CIを直す, ビルドを直す | 修复CI, 修复构建

tooling: dev-server server port localhost 서버 サーバー 服务器
run the app, start the server, preview the page, try it in the browser
앱 실행, 서버 시작 | アプリを起動, サーバーを起動 | 运行应用, 启动服务

tooling: build makefile gradle maven mvn cmake bazel webpack vite cargo 빌드 ビルド 构建
build the project, run the tests, fix the build, compile
빌드, 컴파일 | ビルド, コンパイル | 构建项目, 编译

tooling: grep rg ripgrep fd sed 검색 検索 搜索
search the code, find where something is used, rename across files
코드 검색, 사용처 찾기 | コードを検索, 使用箇所を探す | 搜索代码, 查找引用

tooling: python python3 venv virtualenv bash script 스크립트 スクリプト 脚本
run a script, write a script, set up the environment, automate a task
스크립트 실행, 스크립트 작성 | スクリプトを実行, スクリプトを書く | 运行脚本, 写脚本

tooling: pandas polars dataframe notebook csv chart plot axis 그래프 グラフ 图表
analyse data, load a file, plot a chart, compute statistics
데이터 분석, 그래프 그리기 | データを分析, グラフを描く | 分析数据, 画图

tooling: gh github jira ticket issue 이슈 チケット 工单
look at an issue, open a pull request, file a ticket, check CI
이슈 확인, PR 생성 | issueを見る, PRを作る | 查看issue, 创建PR

tooling: subagent agent 서브에이전트 サブエージェント 子代理
research a question, explore the codebase, work in parallel
조사, 코드 탐색 | 調査, コードを探索 | 调研, 探索代码

format: readme doc documentation markdown heading 문서 ドキュメント 文档
write documentation, update the README, explain a feature, finish a feature
문서 작성, README 수정 | ドキュメントを書く, READMEを更新 | 写文档, 更新README

style: config env-var environment-variable hardcode hard-code constant magic 설정 하드코딩 設定
  ハードコード 配置 写死
add a setting, make it configurable, add a feature flag, change a timeout or limit
설정 추가, 환경 변수 | 設定を追加, 環境変数 | 添加配置, 环境变量

style: import export barrel 임포트 インポート 导入 导出
add a module, create a file, add a component, move code
모듈 추가, 파일 생성 | モジュールを追加, ファイルを作る | 添加模块, 新建文件

style: name naming abbreviate abbreviation camelcase snake_case kebab-case 변수명 이름 変数名 命名
  ファイル名 变量名 文件名
name a variable, add a function, create a file, rename
이름 짓기, 함수 추가 | 名前を付ける, 関数を追加 | 命名, 添加函数

style: tab indent indentation semicolon quote ternary var const class async inheritance 들여쓰기
  세미콜론 インデント セミコロン 缩进 分号
write code, add a function, create a file, refactor
코드 작성, 함수 추가 | コードを書く, 関数を追加 | 写代码, 添加函数

scope: refactor unrelated drive-by scope didn't-ask i-ask requested touch extra 리팩터링 시키지
  요청 リファクタ 頼んで 依頼 重构 没要求 只改
fix a bug, make a small change, add a feature, clean up, refactor
버그 수정, 작은 변경, 리팩터링 | バグ修正, 小さな変更, リファクタリング | 修复bug, 小改动, 重构

scope: abstraction overengineer over-engineer simple yagni interface factory compatibility shim
  reuse duplicate helper 추상화 抽象 兼容
design a feature, add a helper, refactor, rename or replace an API
기능 설계, 리팩터링 | 機能を設計, リファクタリング | 设计功能, 重构

verification: guess assume root-cause evidence make-things-up fake measure 추측 원인 지어내 推測
  原因 捏造 猜 根因 编数据
debug a problem, find the cause, explain how it works, fix a bug
디버깅, 원인 찾기 | デバッグ, 原因を調べる | 调试, 查找原因

autonomy: ask permission confirm approval plan check-in check-with keep-going decide 물어 허락
  알아서 계획 聞か 勝手に 許可 計画 问我 擅自 同意 计划
start a task, choose an approach, plan a change, carry on with the work
작업 시작, 방법 선택 | 作業を始める, 方針を決める | 开始任务, 选择方案

format: emoji em-dash spelling tone jargon 이모지 絵文字 表情
write documentation, write a message, write copy, write a commit message
문서 작성, 메시지 작성 | ドキュメントを書く, 文章を書く | 写文档, 写文案

format: answer reply respond summary recap concise verbose shorter bullet prose apologize
  apologise 대답 답변 요약 回答 答えて 要約 简洁 总结
explain something, answer a question, summarize the work
설명, 요약 | 説明, 要約 | 解释, 总结
"""
